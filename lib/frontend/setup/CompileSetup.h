#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

struct Toolkit {
  std::string root;
  /// Every directory of its headers, `include/cccl` among them where there is one. /usr/include is left out:
  /// compilers search it anyway, and libstdc++ breaks if it comes earlier.
  std::vector<std::string> includeDirectories;
  /// As in CUDART_VERSION: 13000 for 13.0.
  unsigned version = 0;
};

/// All that is needed to parse one translation unit.
struct CompileSetup {
  /// Absolute.
  std::string file;
  /// The file's bytes, where they do not come from the disk.
  std::optional<std::string> contents;
  /// In Clang's spelling, with absolute paths, each one word: -I, -iquote, -isystem, -idirafter, -D, -U,
  /// -include, -std= and --no-system-header-prefix= alone.
  std::vector<std::string> flags;
  /// 80 for sm_80.
  unsigned architecture = 0;
  /// Absent: use the built-in declarations.
  std::optional<Toolkit> toolkit;
  /// Bytes to read in place of a file's own, by canonical path.
  std::map<std::string, std::string> overlay;
  /// Those of the file's `#include` lines that lead to kernels, or to a header that it is parsed for,
  /// by the names in them. Only speed depends on it.
  std::vector<std::string> editedHeaders;
};

} // namespace cudalint
