#include "model/source/SourceIndex.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

Expression SourceIndex::expressionAt(const Position& point, ExpressionRole role) const {
  const auto here = llvm::make_second_range(llvm::make_range(expressions.equal_range(point)));
  for (const Expression& expression : here)
    if (expression.role == role) return expression;
  return here.empty() ? Expression{.role = role, .range = Range::at(point)} : *here.begin();
}

const Record* SourceIndex::findRecord(const std::string& name, unsigned bytes) const {
  const auto found = llvm::find_if(
      records, [&](const Record& record) { return record.name == name && record.bytes == bytes; });
  return found == records.end() ? nullptr : &*found;
}

const Variable* SourceIndex::findVariable(const std::string& name, const Position& use) const {
  const auto precedesUse = [&](const Variable& variable) {
    return variable.range.begin.file == use.file && variable.range.begin <= use;
  };
  const Variable* best = nullptr;
  for (const Variable& variable : variables) {
    if (variable.name != name) continue;
    if (!best || (precedesUse(variable) && (!precedesUse(*best) || best->range < variable.range)))
      best = &variable;
  }
  return best;
}

} // namespace cudalint
