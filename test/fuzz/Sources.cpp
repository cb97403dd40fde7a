// All that reads a source file before Clang does, and its NOLINT comments.
#include "Fuzzer.h"
#include "driver/filter/Suppressions.h"
#include "driver/fix/SavedFile.h"
#include "frontend/setup/LeadingIncludes.h"
#include "frontend/setup/SourceOutline.h"
#include "frontend/setup/SourceText.h"

void cudalint::fuzz(const std::string& input) {
  const std::string text = decodeSource(input);
  require(SavedFile(input).apply({}) == input);
  SourceOutline::of(text);
  for (const IncludeStep& step : leadingIncludesOf(text, {}))
    require(step.end <= text.size());

  Suppressions suppressions("a.cu", text);
  suppressions.hide({.check = "data-race", .range = Range::at({"a.cu", 2, 1})});
  for (const Finding& finding : suppressions.unused([](const Check&, unsigned, unsigned) { return true; }))
    require(finding.range.begin.line <= llvm::StringRef(text).count('\n') + 1);
}
