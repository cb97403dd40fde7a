#include "Progress.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

void showProgress(size_t done, size_t total) {
  constexpr size_t kWidth = 30;
  if (total < 2) return;
  std::string line = "\r\x1b[K";
  if (done < total) {
    const size_t filled = kWidth * done / total;
    line += "[" + std::string(filled, '#') + std::string(kWidth - filled, '-') + "] " + std::to_string(done) +
            " of " + std::to_string(total) + " files\r";
  }
  llvm::errs() << line;
}

} // namespace cudalint
