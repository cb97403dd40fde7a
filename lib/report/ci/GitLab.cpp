#include "report/Fingerprint.h"
#include "report/JsonText.h"
#include "report/ci/Formats.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::report {

void printGitLab(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out) {
  using llvm::json::Object;
  constexpr std::array kSeverities{"info", "minor", "critical"};
  llvm::json::Array issues;
  for (const auto& [finding, fingerprint] :
       llvm::zip(result.findings, fingerprintsOf(result.findings, options))) {
    const Range& range = finding.range;
    issues.push_back(
        Object{{"check_name", finding.check},
               {"description", stringOf(finding.message)},
               {"fingerprint", fingerprint},
               {"severity", kSeverities[static_cast<unsigned>(finding.severity)]},
               {"location", Object{{"path", stringOf(displayPath(range.begin.file, options))},
                                   {"lines", Object{{"begin", range.begin.line},
                                                    {"end", std::max(range.endLine, range.begin.line)}}}}}});
  }
  out << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(issues)));
}

} // namespace cudalint::report
