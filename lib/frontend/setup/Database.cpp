// Clang's JSONCompilationDatabase is not used: its errors name no entry, it rejects keys that it does not
// know, and it splits commands without regard to `&&`.
#include "frontend/setup/Database.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"
#include "support/Json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <tuple>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
namespace path = llvm::sys::path;

/// The line on which an element of the outermost array starts. The text is valid JSON.
unsigned lineOfElement(llvm::StringRef text, size_t index) {
  size_t at = text.find('[') + 1;
  bool inString = false;
  for (unsigned depth = 0; index > 0; ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      inString = !inString;
    else if (inString)
      continue;
    else if (text[at] == '[' || text[at] == '{')
      ++depth;
    else if (text[at] == ']' || text[at] == '}')
      --depth;
    else if (text[at] == ',' && depth == 0)
      --index;
  }
  return text.take_front(text.find_first_not_of(" \t\n", at)).count('\n') + 1;
}

/// Names the slips of files that are written by hand or by `sed`. The last character read is at fault.
std::optional<llvm::StringRef> commonSlipAfter(llvm::StringRef read) {
  if (read.ends_with("/") || read.ends_with("#")) return "comments are not allowed";
  if ((read.ends_with("]") || read.ends_with("}")) && read.drop_back().rtrim().ends_with(","))
    return "a comma stands before the closing bracket";
  return std::nullopt;
}

/// Rewords LLVM's "[LINE:COLUMN, byte=N]: cause" as compilers give a place.
llvm::Error syntaxError(llvm::StringRef file, llvm::StringRef text, llvm::Error error) {
  const std::string message = llvm::toString(std::move(error));
  const auto [place, cause] = llvm::StringRef(message).drop_front().split("]: ");
  const auto [lineAndColumn, byte] = place.split(", byte=");
  size_t offset = 0;
  const auto slip = llvm::to_integer(byte, offset) ? commonSlipAfter(text.take_front(offset)) : std::nullopt;
  return llvm::createStringError(file + ":" + lineAndColumn + ": not valid JSON: " + slip.value_or(cause));
}

llvm::Expected<std::vector<std::string>> wordsOf(const json::Object& entry, bool isFromWindows) {
  if (const json::Value* arguments = entry.get("arguments")) {
    std::vector<std::string> words;
    json::Path::Root root;
    if (!json::fromJSON(*arguments, words, root))
      return llvm::createStringError("has \"arguments\" that are not a list of strings");
    return words;
  }
  if (const auto command = entry.getString("command"))
    return isFromWindows ? splitWindowsCommand(*command) : splitShellWords(*command);
  return llvm::createStringError("has neither a \"command\" string nor an \"arguments\" list");
}

llvm::Expected<Database::Entry> entryOf(const json::Value& value, llvm::StringRef databaseDirectory) {
  const json::Object* object = value.getAsObject();
  if (!object) return llvm::createStringError("is not an object");
  const auto file = object->getString("file");
  if (!file || file->empty()) return llvm::createStringError("has no \"file\" string");
  const auto directory = object->getString("directory");
  if (!directory) return llvm::createStringError("has no \"directory\" string");
  const bool isFromWindows = isWindowsPath(*directory) || isWindowsPath(*file);
  auto words = wordsOf(*object, isFromWindows);
  if (!words) return words.takeError();

  const auto here = [&](llvm::StringRef path) { return isFromWindows ? fromWindowsPath(path) : path.str(); };
  const std::string start = resolvePath(databaseDirectory, here(*directory));
  Database::Entry entry{resolvePath(start, here(*file)), "", CompileCommand::within(*words, start, *file)};
  entry.command.isFromWindows = isFromWindows;
  if (entry.command.compiler.empty()) return llvm::createStringError("has an empty command");
  entry.isCuda = path::extension(*file) == ".cu" || entry.command.selectsCuda(*file);
  return entry;
}

/// Visual Studio keeps its database in out/build/CONFIGURATION.
std::optional<Move> moveOf(llvm::StringRef file, llvm::StringRef databaseDirectory) {
  const llvm::StringRef parent = path::parent_path(databaseDirectory);
  const llvm::StringRef grandparent = path::parent_path(parent);
  for (size_t at = file.find('/', 1); at != llvm::StringRef::npos; at = file.find('/', at + 1))
    for (llvm::StringRef root : {parent, databaseDirectory, grandparent, path::parent_path(grandparent)})
      if (root.size() > 1 && fs::is_regular_file(root + file.substr(at)))
        return Move{file.take_front(at).str(), root.str()};
  return std::nullopt;
}

void followMove(std::vector<Database::Entry>& entries, llvm::StringRef databaseDirectory) {
  if (llvm::any_of(entries, [](const Database::Entry& entry) { return fs::exists(entry.file); })) return;
  std::optional<Move> move;
  for (auto entry = entries.begin(); !move && entry != entries.end(); ++entry)
    move = moveOf(entry->file, databaseDirectory);
  if (!move) return;
  for (Database::Entry& entry : entries) {
    entry.file = move->apply(entry.file);
    entry.command.directory = move->apply(entry.command.directory);
    entry.command.move = move;
  }
}

} // namespace

llvm::Expected<Database> Database::load(llvm::StringRef place) {
  const std::string file = fs::is_directory(place) ? (place.rtrim('/') + "/" + kFileName).str() : place.str();
  auto text = readText(file);
  if (!text) return text.takeError();
  if (llvm::StringRef(*text).trim().empty()) return llvm::createStringError(file + ": is empty");
  auto root = parseJson(*text);
  if (!root) return syntaxError(file, *text, root.takeError());
  const json::Array* values = root->getAsArray();
  if (!values)
    return llvm::createStringError(file + ":1: not a compilation database, which is a list of entries");

  const std::string directory = path::parent_path(absolutePath(file)).str();
  std::vector<Entry> entries;
  for (const json::Value& value : *values) {
    auto entry = entryOf(value, directory);
    if (!entry)
      return llvm::createStringError(llvm::formatv("{0}:{1}: entry {2} {3}", file,
                                                   lineOfElement(*text, entries.size()), entries.size() + 1,
                                                   llvm::toString(entry.takeError())));
    entries.push_back(std::move(*entry));
  }
  followMove(entries, directory);

  Database database;
  for (Entry& entry : entries)
    database.add(std::move(entry));
  return database;
}

void Database::add(Entry entry) {
  entry.canonicalFile = canonicalPath(entry.file);
  const auto [known, isNew] = indexOfFile_.try_emplace(entry.canonicalFile, entries_.size());
  if (isNew) return entries_.push_back(std::move(entry));
  // A file may be built as C++ too, and tools that watch a build also record the programs that nvcc starts.
  const auto rank = [](const Entry& each) { return std::tuple(each.isCuda, each.command.isNvcc()); };
  if (rank(entry) > rank(entries_[known->second])) entries_[known->second] = std::move(entry);
}

const Database::Entry* Database::find(llvm::StringRef canonicalFile) const {
  const auto known = indexOfFile_.find(canonicalFile);
  return known == indexOfFile_.end() ? nullptr : &entries_[known->second];
}

const Database::Entry* Database::nearest(llvm::StringRef canonicalFile, llvm::StringRef root) const {
  const auto rank = [&](const Entry& entry) {
    return std::tuple(entry.isCuda, sharedComponents(entry.canonicalFile, canonicalFile),
                      path::stem(entry.canonicalFile) == path::stem(canonicalFile),
                      -llvm::count(entry.canonicalFile, '/'));
  };
  const Entry* best = nullptr;
  for (const Entry& entry : entries_)
    if (isWithin(entry.canonicalFile, root) && (!best || rank(entry) > rank(*best))) best = &entry;
  return best;
}

} // namespace cudalint
