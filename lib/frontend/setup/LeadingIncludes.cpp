#include "frontend/setup/LeadingIncludes.h"

#include "frontend/setup/RawTokens.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// Each from its `#` to its last token.
std::vector<llvm::StringRef> leadingDirectivesOf(const std::string& source) {
  std::vector<llvm::StringRef> directives;
  forEachRawToken(source, [&](const RawToken& token) {
    if (token.isComment) return true;
    if (token.startsDirective())
      directives.push_back(token.text);
    else if (token.startsLine || directives.empty())
      return false;
    directives.back() = {directives.back().begin(),
                         static_cast<size_t>(token.text.end() - directives.back().begin())};
    return true;
  });
  return directives;
}

bool startsWithGuard(llvm::ArrayRef<llvm::StringRef> directives) {
  if (directives.size() < 2) return false;
  llvm::StringRef tested = directives[0].drop_front().ltrim();
  llvm::StringRef defined = directives[1].drop_front().ltrim();
  return tested.consume_front("ifndef") && defined.consume_front("define") && tested.trim() == defined.trim();
}

} // namespace

std::vector<IncludeStep> leadingIncludesOf(const std::string& source, llvm::ArrayRef<std::string> stops) {
  std::vector<IncludeStep> steps;
  std::string text;
  bool hasInclude = false;
  const std::vector<llvm::StringRef> directives = leadingDirectivesOf(source);
  bool isInGuard = startsWithGuard(directives);
  // The guard does not count.
  int depth = isInGuard ? -1 : 0;
  for (const llvm::StringRef directive : directives) {
    // The copy has other line numbers.
    if (directive.contains("__LINE__")) break;
    llvm::StringRef rest = directive.drop_front().ltrim();
    if (rest.consume_front("include")) {
      if (llvm::is_contained(stops, rest.trim(" \t\"<>"))) break;
      hasInclude = true;
    } else if (rest.starts_with("if")) {
      ++depth;
    } else if (rest.starts_with("endif") && depth > 0) {
      --depth;
    } else if (rest.starts_with("endif") && isInGuard) {
      isInGuard = false;
    } else if (depth == 0 && (rest.starts_with("el") || rest.starts_with("endif"))) {
      break;
    }
    text += directive.str() + "\n";
    if (depth != 0 || !std::exchange(hasInclude, false)) continue;
    steps.push_back({std::exchange(text, ""), static_cast<unsigned>(directive.end() - source.data())});
    if (isInGuard) steps.back().openGuard = directives.front().begin() - source.data();
  }
  return steps;
}

} // namespace cudalint
