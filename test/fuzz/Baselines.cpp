#include "Fuzzer.h"
#include "driver/filter/Baseline.h"

void cudalint::fuzz(const std::string& input) {
  const std::string file = directoryHolding(input) + "/input";
  const std::optional<Baseline> baseline = llvm::expectedToOptional(loadBaseline(file));
  if (!baseline) return;
  llvm::cantFail(saveBaseline(*baseline, file));
  const std::optional<Baseline> saved = llvm::expectedToOptional(loadBaseline(file));
  require(saved && saved->empty() == baseline->empty());
}
