#include "report/Printable.h"
#include "report/Wording.h"
#include "report/ci/Formats.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::report {
namespace {

/// The runner decodes these escapes and no others, so other control characters are spelled out.
std::string escaped(llvm::StringRef text, llvm::StringRef special) {
  std::string result;
  for (const char character : text)
    if (special.contains(character))
      result += '%' + llvm::toHex(llvm::StringRef(&character, 1));
    else
      result += character;
  return printable(result);
}

std::string asData(llvm::StringRef text) { return escaped(text, "%\r\n"); }
std::string asProperty(llvm::StringRef text) { return escaped(text, "%\r\n:,"); }

} // namespace

void printGitHub(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out) {
  for (const Finding& finding : result.findings) {
    const Range& range = finding.range;
    out << "::" << (finding.severity == Severity::Advice ? "notice" : nameOf(finding.severity))
        << " title=" << asProperty("cudalint (" + finding.check + ")")
        << ",file=" << asProperty(displayPath(range.begin.file, options)) << ",line=" << range.begin.line
        << ",endLine=" << std::max(range.endLine, range.begin.line);
    // An annotation that spans lines may have no columns.
    if (range.endLine == range.begin.line)
      out << ",col=" << range.begin.column << ",endColumn=" << range.endColumn;
    // The log shows only the message, so it repeats the place.
    std::string message = displayPosition(range.begin, options) + ": " + fullMessageOf(finding);
    for (const Note& note : finding.notes)
      message += "\n" + displayPosition(note.position, options) + ": " + note.message;
    out << "::" << asData(message) << '\n';
  }
}

} // namespace cudalint::report
