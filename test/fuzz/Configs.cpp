#include "Fuzzer.h"
#include "driver/config/ShowSettings.h"

void cudalint::fuzz(const std::string& input) {
  llvm::consumeError(showSettings({.config = directoryHolding(input) + "/input"}, llvm::nulls()));
}
