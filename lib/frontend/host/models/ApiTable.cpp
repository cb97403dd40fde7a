#include "frontend/host/models/ApiTable.h"

namespace cudalint {

ApiResult succeed(const ModelContext& context, const ApiCall& call) {
  const clang::QualType type = call.site.getType();
  return type->isEnumeralType() ? context.machine.arithmetic.zeroOf(type) : Value{};
}

std::string enumeratorIn(const clang::Expr& expression) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression.IgnoreParenCasts());
  return reference ? reference->getDecl()->getNameAsString() : "";
}

ApiTable::ApiTable(std::initializer_list<ApiRow> rows) {
  constexpr size_t kMostAlternatives = 64;
  for (const ApiRow& row : rows)
    rows_.emplace_back(llvm::cantFail(llvm::GlobPattern::create(row.names, kMostAlternatives)), row);
}

ApiResult ApiTable::apply(const ModelContext& context, const ApiCall& call) const {
  for (const auto& [pattern, row] : rows_)
    if (call.arguments.size() >= row.leastArguments && pattern.match(call.name))
      return row.model(context, call);
  return std::nullopt;
}

} // namespace cudalint
