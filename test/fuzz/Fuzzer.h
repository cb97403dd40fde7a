#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>

#include <fstream>

namespace cudalint {

/// Each fuzzer defines this.
void fuzz(const std::string& input);

/// A directory of this process's own, whose one file, `input`, now holds `text`.
inline const std::string& directoryHolding(const std::string& text) {
  static const std::string kDirectory = [] {
    llvm::SmallString<128> made;
    llvm::cantFail(llvm::errorCodeToError(llvm::sys::fs::createUniqueDirectory("cudalint-fuzz", made)));
    return made.str().str();
  }();
  std::ofstream(kDirectory + "/input", std::ios::binary) << text;
  return kDirectory;
}

inline void require(bool condition) {
  if (!condition) std::abort();
}

} // namespace cudalint

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  cudalint::fuzz({data, data + size});
  return 0;
}
