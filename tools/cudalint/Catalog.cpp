#include "Catalog.h"

#include <llvm/Support/Format.h>

namespace cudalint {
namespace {

llvm::StringRef whenItRuns(CheckGroup group) {
  switch (group) {
  case CheckGroup::Correctness:
  case CheckGroup::Performance: return "on by default";
  case CheckGroup::Advice: return "off unless selected";
  case CheckGroup::Always: return "on unless ignored";
  }
  llvm_unreachable("unknown group");
}

void printExample(llvm::StringRef title, llvm::StringRef code, llvm::raw_ostream& out) {
  if (!code.trim().empty())
    out << "\n## " << title << "\n\n```cuda\n" << code.ltrim('\n').rtrim() << "\n```\n";
}

} // namespace

void printCheckList(llvm::raw_ostream& out) {
  constexpr unsigned kGroupWidth = 11;
  size_t nameWidth = 0;
  for (const Check& check : allChecks())
    nameWidth = std::max(nameWidth, check.name.size());
  for (const Check& check : allChecks())
    out << llvm::left_justify(check.name, nameWidth) << "  "
        << llvm::left_justify(nameOf(check.group), kGroupWidth) << "  " << check.summary << '\n';
}

void printExplanation(const Check& check, llvm::raw_ostream& out) {
  out << "# " << check.name << "\n\n"
      << check.summary << "\n\nGroup: `" << nameOf(check.group) << "`, " << whenItRuns(check.group) << ".\n\n"
      << llvm::StringRef(check.explanation).trim() << '\n';
  printExample("Bad", check.badExample, out);
  printExample("Good", check.goodExample, out);
}

} // namespace cudalint
