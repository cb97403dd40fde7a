#include "Manual.h"

#include "report/Addressing.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {

std::string manualUri() {
  if (constexpr llvm::StringLiteral kPublished(CUDALINT_DOCS_URL); !kPublished.empty())
    return kPublished.rtrim('/').str();
  const std::string program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  llvm::SmallString<128> docs;
  if (llvm::sys::fs::real_path(llvm::sys::path::parent_path(program) + "/../share/doc/cudalint/docs", docs))
    return "";
  return report::uriOf(docs);
}

} // namespace cudalint
