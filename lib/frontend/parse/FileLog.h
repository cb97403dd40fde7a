// What a parse learned of the disk: the files that it read, and the places where it found none. While all of
// that still holds, parsing again would give the same result.
#pragma once

#include "frontend/setup/CompileSetup.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace cudalint {

struct FileStamp {
  enum class Kind : uint8_t {
    /// Whether anything is there, and whether it is a file.
    Presence,
    /// Size, time and inode: for system headers, and for directories that were listed.
    Status,
    /// For the user's files, which can change twice within one tick of the clock.
    Contents,
  };

  std::string path;
  Kind kind = Kind::Presence;
  uint64_t value = 0;
};

class FileLog {
public:
  void add(const FileStamp& stamp) { values_.try_emplace({stamp.path, stamp.kind}, stamp.value); }
  std::vector<FileStamp> stamps() const;

private:
  std::map<std::pair<std::string, FileStamp::Kind>, uint64_t> values_;
};

/// Passes everything on to `files`, and notes the answers. Files below `systemPrefixes` are not hashed.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
logAccesses(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, std::vector<std::string> systemPrefixes,
            FileLog& log);

/// Whether a parse with `setup` would still get these answers.
bool areCurrent(llvm::ArrayRef<FileStamp> stamps, const CompileSetup& setup);

/// All that a parse depends on besides the main file and what a log holds, as a part of a cache's key.
std::string keyOf(const CompileSetup& setup);

} // namespace cudalint
