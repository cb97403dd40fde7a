#include "report/Format.h"

#include "report/JsonFormat.h"
#include "report/ci/Formats.h"
#include "report/terminal/TextFormat.h"

namespace cudalint {

void printFindings(const LintResult& result, Format format, const OutputOptions& options,
                   llvm::raw_ostream& out) {
  switch (format) {
  case Format::Text: report::printText(result.findings, options, out); break;
  case Format::Concise: report::printConcise(result.findings, options, out); break;
  case Format::Json: report::printJson(result, options, out); break;
  case Format::Sarif: report::printSarif(result, options, out); break;
  case Format::GitHub: report::printGitHub(result, options, out); break;
  case Format::GitLab: report::printGitLab(result, options, out); break;
  }
}

} // namespace cudalint
