#include "driver/RuleCatalog.h"

#include "analysis/triage/Rules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

bool isTriageRule(llvm::StringRef name) {
  return llvm::any_of(triageRules(),
                      [&](const RuleSummary& rule) { return rule.name == std::string_view(name); });
}

void printRuleList(llvm::raw_ostream& out) {
  for (const RuleSummary& rule : triageRules())
    out << llvm::formatv("{0,-24} {1}\n", rule.name, rule.reason);
}

} // namespace cudalint
