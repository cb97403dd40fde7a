#include "frontend/parse/LaunchScanner.h"

#include <clang/Basic/IdentifierTable.h>

namespace cudalint {

namespace tok = clang::tok;

void LaunchScanner::see(const clang::Token& token) {
  if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) {
    names_.clear();
    isInLaunchCall_ = false;
  } else if (token.is(tok::lesslessless)) {
    launches_.push_back({token.getLocation(), {names_.rbegin(), names_.rend()}});
    names_.clear();
    isInLaunchCall_ = false;
  } else if (token.is(tok::identifier)) {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    (isInLaunchCall_ ? launches_.back().names : names_)
        .push_back({token.getIdentifierInfo(), token.getLocation()});
    if (!name.starts_with("cudaLaunch") || !name.contains("Kernel")) return;
    launches_.push_back({token.getLocation()});
    isInLaunchCall_ = true;
  }
}

} // namespace cudalint
