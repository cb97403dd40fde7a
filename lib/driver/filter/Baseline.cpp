#include "driver/filter/Baseline.h"

#include "driver/Discovery.h"
#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"
#include "report/JsonText.h"
#include "support/AtomicFile.h"
#include "support/Json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>
#include <set>

namespace cudalint {
namespace {

namespace json = llvm::json;

constexpr int kVersion = 1;

std::string directoryOf(const std::string& file) {
  return llvm::sys::path::parent_path(canonicalPath(file)).str();
}

llvm::Error addEntry(const json::Value& value, size_t number, llvm::StringRef directory, Baseline& baseline) {
  BaselineEntry entry;
  int64_t count = 1;
  json::Path::Root root;
  json::ObjectMapper fields(value, root);
  if (!fields || !fields.map("file", entry.file) || !fields.map("check", entry.check) ||
      !fields.map("code", entry.code) || !fields.mapOptional("kernel", entry.kernel) ||
      !fields.mapOptional("count", count) || count < 1)
    return llvm::createStringError(
        "entry " + llvm::Twine(number) +
        " needs a \"file\", a \"check\" and a \"code\", and its \"count\" must be positive");
  entry.file = canonicalPath(resolvePath(directory, entry.file));
  baseline[entry] += count;
  return llvm::Error::success();
}

/// The first entry that differs from `entry` in its kernel at most.
auto findAlike(auto& baseline, BaselineEntry entry) {
  entry.kernel.clear();
  const auto found = baseline.lower_bound(entry);
  if (found != baseline.end()) entry.kernel = found->first.kernel;
  return found != baseline.end() && found->first == entry ? found : baseline.end();
}

/// The paths in `text` start at `directory`.
llvm::Expected<Baseline> parseBaseline(llvm::StringRef text, llvm::StringRef directory) {
  if (text.trim().empty()) return Baseline();
  llvm::Expected<json::Value> value = parseJson(text);
  if (!value) return llvm::createStringError("it is not JSON: " + llvm::toString(value.takeError()));
  const json::Object* top = value->getAsObject();
  const std::optional<int64_t> version = top ? top->getInteger("version") : std::nullopt;
  if (version > kVersion)
    return llvm::createStringError("its format is version " + llvm::Twine(*version) +
                                   "; that needs a newer cudalint");
  const json::Array* entries = version == kVersion ? top->getArray("entries") : nullptr;
  if (!entries) return llvm::createStringError("it is no baseline, which has a \"version\" and \"entries\"");

  Baseline baseline;
  for (const auto [index, entry] : llvm::enumerate(*entries))
    if (llvm::Error error = addEntry(entry, index + 1, directory, baseline)) return error;
  return baseline;
}

} // namespace

llvm::Expected<Baseline> loadBaseline(const std::string& file) {
  llvm::Expected<std::string> text = readText(file);
  if (!text) return llvm::createStringError("the baseline " + llvm::toString(text.takeError()));
  llvm::Expected<Baseline> baseline = parseBaseline(*text, directoryOf(file));
  if (baseline) return baseline;
  return llvm::createStringError("cannot use the baseline '" + shortPath(file) +
                                 "': " + llvm::toString(baseline.takeError()));
}

llvm::Error saveBaseline(const Baseline& baseline, const std::string& file) {
  const std::string directory = directoryOf(file);
  // A line for each entry keeps diffs and merges small.
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "{\n  \"version\": " << kVersion << ",\n  \"entries\": [";
  llvm::StringRef separator;
  for (const auto& [entry, count] : baseline) {
    out << std::exchange(separator, ",") << "\n    {\"file\": "
        << report::stringOf(std::filesystem::path(entry.file).lexically_relative(directory).string())
        << ", \"check\": " << report::stringOf(entry.check)
        << ", \"kernel\": " << report::stringOf(entry.kernel)
        << ", \"code\": " << report::stringOf(entry.code) << ", \"count\": " << count << '}';
  }
  out << "\n  ]\n}\n";
  llvm::Error error = saveFile(canonicalPath(file), text);
  if (!error) return error;
  return llvm::createStringError("cannot write the baseline '" + shortPath(file) +
                                 "': " + llvm::toString(std::move(error)));
}

std::vector<std::string> kernelsAlike(const Baseline& baseline, const BaselineEntry& entry) {
  std::vector<std::string> kernels;
  for (auto each = findAlike(baseline, entry);
       each != baseline.end() &&
       each->first == BaselineEntry{entry.file, entry.check, entry.code, each->first.kernel};
       ++each)
    kernels.push_back(each->first.kernel);
  return kernels;
}

void followMovedFiles(Baseline& baseline, llvm::ArrayRef<BaselineEntry> found) {
  std::set<std::string> listed;
  for (const BaselineEntry& entry : llvm::make_first_range(baseline))
    listed.insert(entry.file);
  std::map<BaselineEntry, std::set<std::string>> goneFiles;
  for (const BaselineEntry& entry : llvm::make_first_range(baseline))
    if (!llvm::sys::fs::exists(entry.file))
      goneFiles[{"", entry.check, entry.code, entry.kernel}].insert(entry.file);
  std::map<std::pair<std::string, std::string>, size_t> shared;
  for (const BaselineEntry& entry : found)
    if (const auto gone = goneFiles.find({"", entry.check, entry.code, entry.kernel});
        gone != goneFiles.end() && !listed.contains(entry.file))
      for (const std::string& file : gone->second)
        ++shared[{file, entry.file}];
  std::vector<std::pair<std::pair<std::string, std::string>, size_t>> moves(shared.begin(), shared.end());
  std::ranges::stable_sort(moves, std::greater(), [](const auto& move) { return move.second; });
  std::map<std::string, std::string> newPaths;
  for (const auto& [from, to] : llvm::make_first_range(moves))
    if (!newPaths.contains(from) && listed.insert(to).second) newPaths[from] = to;
  for (const auto& [entry, count] : std::exchange(baseline, {})) {
    const auto moved = newPaths.find(entry.file);
    baseline[{moved == newPaths.end() ? entry.file : moved->second, entry.check, entry.code, entry.kernel}] +=
        count;
  }
}

std::vector<bool> takeMatches(Baseline& baseline, llvm::ArrayRef<BaselineEntry> found) {
  followMovedFiles(baseline, found);
  std::vector<bool> isMatched(found.size());
  // A kernel may have been renamed, and a helper's finding goes by whichever kernel called it first.
  for (const bool needsKernel : {true, false})
    for (const auto [index, entry] : llvm::enumerate(found)) {
      const auto match = needsKernel ? baseline.find(entry) : findAlike(baseline, entry);
      if (isMatched[index] || match == baseline.end()) continue;
      isMatched[index] = true;
      if (--match->second == 0) baseline.erase(match);
    }
  return isMatched;
}

} // namespace cudalint
