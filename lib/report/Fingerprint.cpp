#include "report/Fingerprint.h"

#include "report/Wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/JSON.h>

namespace cudalint::report {

std::string codeOf(llvm::StringRef line) {
  // A finding on a line with nothing else is about the comment.
  line = line.ltrim();
  line.consume_front("//");
  std::string code;
  bool isAfterGap = false;
  while (!line.empty() && !line.starts_with("//")) {
    if (line.consume_front("/*")) {
      line = line.split("*/").second;
      isAfterGap = true;
      continue;
    }
    const char character = line.front();
    line = line.drop_front();
    if (isAfterGap && !code.empty() && isWordCharacter(code.back()) && isWordCharacter(character))
      code += ' ';
    isAfterGap = llvm::isSpace(character);
    if (!isAfterGap) code += character;
  }
  return llvm::json::isUTF8(code) ? code : llvm::json::fixUTF8(code);
}

std::vector<std::string> fingerprintsOf(llvm::ArrayRef<Finding> findings, const OutputOptions& options) {
  SourceLines sources(options.readSource);
  llvm::StringMap<unsigned> occurrences;
  std::vector<std::string> fingerprints;
  for (const Finding& finding : findings) {
    std::string identity = displayPath(finding.range.begin.file, options) + '\n' + finding.check + '\n' +
                           codeOf(sources.lineAt(finding.range.begin).value_or(""));
    identity += '\n' + std::to_string(occurrences[identity]++);
    fingerprints.push_back(
        llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(identity)), /*LowerCase=*/true));
  }
  return fingerprints;
}

} // namespace cudalint::report
