#pragma once

#include "driver/CheckSelection.h"
#include "model/device/Architecture.h"
#include "model/device/Dim3.h"
#include "model/host/StatedSize.h"

namespace cudalint {

inline constexpr llvm::StringLiteral kConfigName = ".cudalint.yaml";

/// The launch of those kernels whose name matches, where the source has none.
struct NamedLaunch {
  /// A name or a glob, with or without template arguments.
  std::string kernel;
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
};

/// What must stay proved of the kernels whose name matches.
struct RequiredProof {
  std::string kernel;
  bool isRaceFree = true;
  bool isInBounds = true;
};

struct PerFileIgnore {
  std::string pattern;
  std::vector<std::string> checks;
};

/// One file, as it is written, but with absolute paths.
struct Config {
  std::string file;
  CheckSelection checks;
  std::vector<std::string> exclude;
  std::vector<PerFileIgnore> perFileIgnores;
  std::optional<Architecture> architecture;
  std::vector<std::string> flags;
  std::string database;
  std::string baseline;
  std::vector<NamedLaunch> launches;
  std::vector<StatedSize> sizes;
  std::vector<RequiredProof> proofs;
};

/// The configs that `file` extends, the furthest first, and then its own. An error names the file and line.
llvm::Expected<std::vector<Config>> loadConfigs(const std::string& file);

} // namespace cudalint
