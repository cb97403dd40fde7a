#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {

FixOffer assertSizes(const CheckContext& context, const Kernel& kernel, const std::string& condition) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* body = function && !function->children.empty() ? function->children.back() : nullptr;
  if (!body || body->children.empty()) return std::nullopt;
  Audit audit(context);
  // The numbers are those of one instantiation, and would stop the others.
  audit.require(!llvm::StringRef(kernel.name).contains('<'),
                "the tile's sizes depend on the template's arguments");
  Patch patch;
  patch.surround(*body->children.front(), "assert(" + condition + ");", "");
  return audit.offer(patch, "assert that " + condition);
}

} // namespace cudalint::fixes
