#include "frontend/setup/UnitPlanner.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {

llvm::Expected<Plan> planUnits(llvm::ArrayRef<InputFile> inputs, const PlanOptions& options) {
  Plan plan;
  for (const InputFile& input : inputs) {
    llvm::SmallString<256> path(input.path);
    if (const auto error = llvm::sys::fs::make_absolute(path)) return llvm::createFileError(path, error);
    CompileSetup setup{path.str().str(), input.contents, options.flags, options.architecture.value_or(80)};
    if (options.cudaPath != "none" && llvm::sys::fs::exists("/usr/local/cuda/include/cccl"))
      setup.toolkit =
          Toolkit{"/usr/local/cuda", {"/usr/local/cuda/include", "/usr/local/cuda/include/cccl"}, 13000};
    plan.units.push_back({setup, {setup.file}});
  }
  return plan;
}

llvm::Expected<std::vector<std::string>> cudaFilesInDatabase(llvm::StringRef database) {
  return llvm::createStringError(database + ": compilation databases are not read yet");
}

} // namespace cudalint
