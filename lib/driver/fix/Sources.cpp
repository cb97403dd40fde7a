#include "driver/fix/Sources.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

namespace cudalint {

Sources::Sources(llvm::ArrayRef<InputFile> buffers) {
  for (const InputFile& buffer : buffers)
    if (buffer.contents)
      files_.emplace(canonicalPath(absolutePath(buffer.path)),
                     Entry{*buffer.contents, SavedFile(*buffer.contents)});
}

const SavedFile& Sources::fileAt(const std::string& canonical) {
  if (const auto known = files_.find(canonical); known != files_.end()) return known->second.current;
  const std::string bytes = llvm::expectedToOptional(readBytes(canonical, kMostSourceBytes)).value_or("");
  return files_.emplace(canonical, Entry{bytes, SavedFile(bytes)}).first->second.current;
}

void Sources::locateFix(Finding& finding) {
  if (!finding.fix) return;
  for (Edit& edit : finding.fix->edits) {
    const std::string path = canonicalPath(edit.range.begin.file);
    const SavedFile& file = fileAt(path);
    if (file.sourceHash() != edit.sourceHash) stale_.insert(path);
    std::optional<SavedEdit> saved = file.locate(edit);
    if (!saved) return finding.fix.reset();
    edit.saved = std::move(*saved);
  }
}

Overlay Sources::withEdits(llvm::ArrayRef<Edit> edits) {
  std::map<std::string, std::vector<SavedEdit>> editsOfFile;
  for (const Edit& edit : edits)
    editsOfFile[canonicalPath(edit.range.begin.file)].push_back(edit.saved);
  Overlay edited;
  for (auto& [path, saved] : editsOfFile)
    edited[path] = fileAt(path).apply(std::move(saved));
  return edited;
}

void Sources::accept(const Overlay& files) {
  for (const auto& [path, bytes] : files)
    files_.at(path).current = SavedFile(bytes);
}

Overlay Sources::overlay() const {
  Overlay changed;
  for (FileChange& change : changes())
    changed[change.path] = std::move(change.after);
  return changed;
}

std::vector<FileChange> Sources::changes() const {
  std::vector<FileChange> changed;
  for (const auto& [path, entry] : files_)
    if (entry.current.bytes() != entry.original)
      changed.push_back({path, entry.original, entry.current.bytes()});
  return changed;
}

} // namespace cudalint
