// A directory of entries that any number of processes share without locks. An entry appears whole, by a
// rename, and carries a checksum. Whatever goes wrong makes it a miss.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>

namespace cudalint {

class Cache {
public:
  static constexpr uint64_t kDefaultBytes = uint64_t{1} << 30;

  struct Entry {
    /// Owns the other two.
    std::shared_ptr<llvm::MemoryBuffer> file;
    llvm::StringRef description;
    /// Aligned to 16 bytes.
    llvm::StringRef payload;
  };

  /// Makes the directory if it can. Entries of another build of cudalint are never seen.
  explicit Cache(std::string directory, uint64_t mostBytes = kDefaultBytes);

  /// `$XDG_CACHE_HOME/cudalint`, else `~/.cache/cudalint`; empty if there is no home.
  static std::string defaultDirectory();

  bool isWritable() const { return isWritable_; }
  std::optional<Entry> load(llvm::StringRef key) const;
  /// Then removes the entries that were used least recently, if the cache has outgrown its bound.
  void save(llvm::StringRef key, llvm::StringRef description, llvm::StringRef payload) const;

private:
  std::string pathOf(llvm::StringRef key) const;
  void prune(uint64_t addedBytes) const;

  std::string directory_;
  uint64_t mostBytes_;
  std::string build_;
  bool isWritable_ = false;
};

} // namespace cudalint
