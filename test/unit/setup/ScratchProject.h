#pragma once

#include "frontend/setup/Paths.h"
#include "frontend/setup/UnitPlanner.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fstream>

namespace cudalint {

/// A repository in a temporary directory. In the texts that go in and come out, `$` stands for its root.
class ScratchProject : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> directory;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cudalint-setup", directory));
    root = canonicalPath(directory);
    write(".git/HEAD");
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(root)); }

  std::string expand(llvm::StringRef text) const { return llvm::join(llvm::split(text, '$'), root); }
  std::string shorten(llvm::StringRef text) const { return llvm::join(llvm::split(text, root), "$"); }

  void write(llvm::StringRef name, llvm::StringRef text = "") const {
    const std::string path = resolvePath(root, name);
    ASSERT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)));
    std::ofstream(path, std::ios::binary) << expand(text);
  }

  Plan plan(const std::vector<std::string>& names) const {
    std::vector<InputFile> inputs;
    inputs.reserve(names.size());
    for (const std::string& name : names)
      inputs.push_back({resolvePath(root, name)});
    return llvm::cantFail(planUnits(inputs, options));
  }

  CompileSetup setupOf(const std::string& name) const { return plan({name}).units.at(0).setup; }
  std::string flagsOf(const CompileSetup& setup) const { return shorten(llvm::join(setup.flags, " ")); }
  std::string flagsOf(const std::string& name) const { return flagsOf(setupOf(name)); }

  /// Why planning fails as a whole.
  std::string refusal() const { return shorten(llvm::toString(planUnits({}, options).takeError())); }

  std::string root;
  PlanOptions options{.cudaPath = "none"};
};

} // namespace cudalint
