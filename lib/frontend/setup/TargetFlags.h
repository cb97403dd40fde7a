#pragma once

#include "frontend/setup/CompileSetup.h"

#include <set>

namespace cudalint {

/// Gathers the architectures of one command line. Values such as `native` and `all-major` name none.
class TargetFlags {
public:
  /// nvcc's `-arch`, of which the last counts.
  void setArchitecture(llvm::StringRef value) { architecture_ = Architecture::named(value); }
  /// nvcc's `-code`.
  void addCode(llvm::StringRef value);
  /// An item of `-gencode`, or Clang's `--offload-arch`.
  void addGenerated(llvm::StringRef value);

  Targets targets() const;

private:
  std::optional<Architecture> architecture_;
  std::set<Architecture> codes_;
  std::set<Architecture> generatedFrom_;
  std::set<Architecture> generatedFor_;
};

} // namespace cudalint
