#pragma once

#include "frontend/lower/KernelCode.h"
#include "frontend/setup/ToolkitSearch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fstream>

namespace cudalint {

/// Parses `main.cu` in a temporary directory and emits its kernels, with the built-in declarations.
class ParsedSource : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cudalint-parse", root));
    setup.file = path("main.cu");
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(root)); }

  std::string path(llvm::StringRef name) const { return (root + "/" + name).str(); }

  void write(llvm::StringRef name, const std::string& text) const {
    ASSERT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path(name))));
    std::ofstream(path(name), std::ios::binary) << text;
  }

  void parse(const std::string& text, llvm::function_ref<void(ParsedUnit&)> inspect = {}) {
    write("main.cu", text);
    llvm::cantFail(parseUnit(setup, [&](ParsedUnit& unit) {
      errors.clear();
      for (const CompileError& error : unit.errors())
        errors.push_back(error.message);
      code = emitKernels(unit, context);
      if (inspect) inspect(unit);
    }));
    EXPECT_FALSE(llvm::verifyModule(*code.module, &llvm::errs()));
  }

  std::vector<std::string> emitted() const { return names(true); }
  std::vector<std::string> skipped() const { return names(false); }

  const EmittedKernel& kernel(llvm::StringRef name) const {
    const auto found = llvm::find_if(code.kernels, [&](const EmittedKernel& k) { return k.name == name; });
    return code.kernels.at(found - code.kernels.begin());
  }

  std::string ir() const {
    std::string text;
    llvm::raw_string_ostream(text) << *code.module;
    return text;
  }

  llvm::SmallString<128> root;
  CompileSetup setup;
  llvm::LLVMContext context;
  KernelCode code;
  std::vector<std::string> errors;

private:
  std::vector<std::string> names(bool withCode) const {
    std::vector<std::string> found;
    for (const EmittedKernel& listed : code.kernels)
      if ((listed.function != nullptr) == withCode) found.push_back(listed.name);
    return found;
  }
};

class ParsedWithToolkit : public ParsedSource {
protected:
  void SetUp() override {
    ParsedSource::SetUp();
    setup.toolkit = searchToolkit("").toolkit;
    if (!setup.toolkit) GTEST_SKIP() << "needs a CUDA toolkit";
  }
};

} // namespace cudalint
