#include "driver/filter/ChangedLines.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using llvm::StringRef;

/// Git quotes a name with unusual bytes as C would; diff follows it with a tab and a time.
std::string nameIn(StringRef field) {
  if (!field.consume_front("\"")) return field.split('\t').first.str();
  std::string name;
  while (!field.empty() && !field.starts_with("\"")) {
    unsigned code = 0;
    if (field.consume_front("\\") && !field.take_front(3).getAsInteger(8, code)) {
      name += static_cast<char>(code);
      field = field.substr(3);
    } else {
      name += field.take_front();
      field = field.substr(1);
    }
  }
  return name;
}

/// Empty for a file that is not there, such as one that the diff deletes.
std::string fileNamed(StringRef name) {
  const std::string start = absolutePath(".");
  const bool hasPrefix = name.size() > 2 && name[1] == '/';
  const StringRef stripped = name.split('/').second;
  for (const StringRef path : hasPrefix ? std::array{stripped, name} : std::array{name, stripped})
    for (StringRef directory = start; !directory.empty(); directory = llvm::sys::path::parent_path(directory))
      if (const std::string file = resolvePath(directory, path); llvm::sys::fs::is_regular_file(file))
        return canonicalPath(file);
  return "";
}

struct Hunk {
  /// The next line of the new file, and how many of the old and the new one are left.
  unsigned line = 0;
  unsigned oldLeft = 0;
  unsigned newLeft = 0;

  static std::optional<Hunk> headedBy(StringRef header) {
    static const llvm::Regex kHeader("^@@ -[0-9]+(,([0-9]+))? \\+([0-9]+)(,([0-9]+))? @@");
    llvm::SmallVector<StringRef> parts;
    Hunk hunk{0, 1, 1};
    if (!kHeader.match(header, &parts) || !llvm::to_integer(parts[3], hunk.line, 10)) return std::nullopt;
    llvm::to_integer(parts[2], hunk.oldLeft, 10);
    llvm::to_integer(parts[5], hunk.newLeft, 10);
    // A hunk that leaves nothing is numbered by the line before it.
    if (hunk.newLeft == 0) ++hunk.line;
    return hunk;
  }

  bool isOpen() const { return oldLeft != 0 || newLeft != 0; }

  /// Lines that are replaced need no neighbours to stand for them.
  void read(StringRef text, StringRef next, std::set<unsigned>& changed) {
    if (text.starts_with("\\")) return;
    if (text.starts_with("+")) changed.insert(line);
    if (text.starts_with("-") && (oldLeft == 1 || !next.starts_with("-")) &&
        (newLeft == 0 || !next.starts_with("+")))
      changed.insert({line - 1, line});
    if (!text.starts_with("+") && oldLeft != 0) --oldLeft;
    if (!text.starts_with("-") && newLeft != 0) std::tie(line, newLeft) = std::pair{line + 1, newLeft - 1};
  }
};

} // namespace

llvm::Expected<ChangedLines> ChangedLines::of(StringRef diff) {
  llvm::Expected<std::string> text = decodeFile("the diff", diff);
  if (!text) return text.takeError();
  llvm::SmallVector<StringRef> lines;
  StringRef(*text).split(lines, '\n');
  ChangedLines changes;
  std::optional<std::string> file;
  bool isDiff = StringRef(*text).trim().empty();
  Hunk hunk;
  for (const auto [index, whole] : llvm::enumerate(lines)) {
    StringRef line = whole.rtrim('\r');
    isDiff |= line.starts_with("diff ");
    if (hunk.isOpen()) {
      hunk.read(line, index + 1 < lines.size() ? lines[index + 1] : "", changes.lines_[*file]);
    } else if (line.consume_front("+++ ")) {
      file = fileNamed(nameIn(line));
      isDiff = true;
    } else if (line.starts_with("@@")) {
      const std::optional<Hunk> next = Hunk::headedBy(line);
      if (!next || !file)
        return llvm::createStringError("line " + llvm::Twine(index + 1) +
                                       " starts no hunk of a unified diff");
      hunk = *next;
    }
  }
  if (!isDiff)
    return llvm::createStringError(
        "it is no unified diff, or has colours; make it with 'git diff --no-color' or 'diff -u'");
  return changes;
}

bool ChangedLines::touch(const Position& first, unsigned lastLine) const {
  const auto found = first.isValid() ? lines_.find(canonicalPath(first.file)) : lines_.end();
  if (found == lines_.end()) return false;
  const auto next = found->second.lower_bound(first.line);
  return next != found->second.end() && *next <= std::max(first.line, lastLine);
}

bool ChangedLines::touch(const Finding& finding, llvm::ArrayRef<KernelReport> kernels) const {
  const auto isNear = [&](const KernelReport& kernel) {
    return kernel.position.file == finding.range.begin.file ||
           (kernel.launch && kernel.launch->position.file == finding.range.begin.file) ||
           llvm::any_of(finding.notes,
                        [&](const Note& note) { return note.position.file == kernel.position.file; });
  };
  return touch(finding.range.begin, finding.range.endLine) ||
         llvm::any_of(finding.notes, [&](const Note& note) { return touch(note.position, 0); }) ||
         llvm::any_of(kernels, [&](const KernelReport& kernel) {
           return kernel.name == finding.kernel && isNear(kernel) && touch(kernel.position, kernel.lastLine);
         });
}

} // namespace cudalint
