#pragma once

#include "frontend/setup/Paths.h"

#include <llvm/Support/FileSystem.h>

#include <filesystem>
#include <fstream>

namespace cudalint {

/// An empty repository that is the working directory for as long as this lives.
class ScratchDirectory {
public:
  ScratchDirectory() {
    llvm::SmallString<128> made;
    llvm::cantFail(llvm::errorCodeToError(llvm::sys::fs::createUniqueDirectory("cudalint-test", made)));
    root_ = canonicalPath(made);
    std::filesystem::current_path(root_);
    std::filesystem::create_directory(".git");
  }

  ScratchDirectory(const ScratchDirectory&) = delete;

  ~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(root_, ignored);
  }

  std::string pathOf(const std::string& name) const { return root_ + "/" + name; }

  void write(const std::string& name, std::string_view text = "") const {
    const std::filesystem::path file = pathOf(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
  }

private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::string root_;
};

} // namespace cudalint
