// The names that a file offers to other files and those that it mentions, read off its tokens. They tell
// which files are worth parsing together; the parses then decide what each name stands for.
#pragma once

#include "support/Cache.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <vector>

namespace cudalint {

/// A hash of an identifier. Zero stands for none.
using NameId = uint64_t;

struct Export {
  enum class Kind : uint8_t { HostFunction, Kernel, DeviceFunction, Variable };

  NameId name = 0;
  /// The class or namespace that its definition is qualified with.
  NameId owner = 0;
  Kind kind = Kind::HostFunction;
};

/// The lists of names are sorted.
struct LinkOutline {
  std::vector<Export> exports;
  /// Functions with a body, of any linkage.
  std::vector<NameId> defined;
  /// Functions and methods without one, and `extern` variables.
  std::vector<NameId> declared;
  /// What an argument list follows, unless it is a member.
  std::vector<NameId> called;
  std::vector<NameId> mentioned;
  bool definesMain = false;
  bool usesGpu = false;
  /// It makes buffers or tensors for the GPU, or checks their shapes.
  bool knowsSizes = false;
  uint64_t bytes = 0;

  static LinkOutline of(const std::string& text);

  bool mentions(NameId name) const;
  bool defines(NameId name) const;
};

/// The outlines of files. A directory's are one entry of the cache.
class LinkOutlines {
public:
  explicit LinkOutlines(const Cache* cache) : cache_(cache) {}

  /// Empty for a file that cannot be read.
  const LinkOutline& of(llvm::StringRef canonicalFile);
  /// For a file whose text is not the one on the disk.
  void set(llvm::StringRef canonicalFile, const std::string& text);
  void saveToCache() const;

private:
  struct Stored {
    std::string file;
    uint64_t digest = 0;
    LinkOutline outline;
  };
  struct Directory {
    std::vector<Stored> files;
    bool hasChanged = false;
  };

  Directory& directoryOf(llvm::StringRef canonicalFile);

  const Cache* cache_;
  std::map<std::string, Directory> directories_;
  llvm::StringMap<LinkOutline> outlines_;
};

} // namespace cudalint
