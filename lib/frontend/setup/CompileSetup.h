#pragma once

#include "model/device/Architecture.h"
#include "model/source/Position.h"

#include <map>
#include <optional>
#include <set>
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

/// What a build compiles its device code for. Both are sorted, and empty if the build does not say.
struct Targets {
  std::vector<Architecture> architectures;
  /// What it makes machine code for: `-arch=compute_75 -code=sm_90` has 90 here.
  std::vector<unsigned> gpus;
};

/// A header's name in a letter case that only Windows finds, and the name that it has.
struct Respelling {
  std::string written;
  std::string actual;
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
  /// The one that the source is read for.
  Architecture architecture;
  /// Absent: use the built-in declarations.
  std::optional<Toolkit> toolkit;
  /// Bytes to read in place of a file's own, by canonical path.
  std::map<std::string, std::string> overlay;
  /// Those of the file's `#include` lines that lead to kernels, or to a header that it is parsed for,
  /// by the names in them. Only speed depends on it.
  std::vector<std::string> editedHeaders;
  Targets targets;
  /// What nvcc defines because of its options, each as `NAME=NUMBER`. Only the user's files see these.
  std::vector<std::string> optionMacros;
  std::vector<Respelling> respellings;
  /// Names of member templates before which the source leaves out `template`.
  std::set<Position> namesLackingKeyword;
  /// Read the source as nvcc's host pass does, without `__CUDA_ARCH__`.
  bool isHostPass = false;
  /// What `main` is given after the program's name, if the user has said.
  std::optional<std::vector<std::string>> programArguments;
  /// If not empty: kernel templates are instantiated only under the names that match this.
  std::string kernelGlob;
  /// The other files of its program that are parsed with it; see CompanionSearch.h.
  std::vector<CompileSetup> companions;
};

} // namespace cudalint
