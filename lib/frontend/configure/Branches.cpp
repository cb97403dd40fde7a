#include "frontend/configure/Branches.h"

#include "frontend/setup/RawTokens.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

class BranchReader {
public:
  BranchReader(const std::string& path, const std::string& text, std::vector<Branch>& branches)
      : path_(path), text_(text), branches_(branches), lineStart_(text.data()), counted_(text.data()) {}

  /// Returns the skeleton's text.
  std::string run() && {
    open({.position = {path_, 1, 1}});
    forEachRawToken(text_, [&](const RawToken& token) {
      if (token.isComment) return true;
      if (token.startsLine) finishDirective();
      const bool isInDirective = token.startsDirective() || !directive_.empty();
      (isInDirective ? directive_ : branches_[current_].code).push_back(located(token.text));
      return true;
    });
    finishDirective();
    return std::move(skeleton_);
  }

private:
  CodeToken located(llvm::StringRef token) {
    for (; counted_ < token.begin(); ++counted_)
      if (*counted_ == '\n') {
        ++line_;
        lineStart_ = counted_ + 1;
      }
    return {token, line_, static_cast<unsigned>(token.begin() - lineStart_) + 1};
  }

  void open(Branch branch) {
    current_ = branches_.size();
    branch.endLine = UINT_MAX;
    branches_.push_back(std::move(branch));
    skeleton_ += std::to_string(current_) + "\n";
  }

  void finishDirective() {
    const std::vector<CodeToken> tokens = std::exchange(directive_, {});
    if (tokens.size() < 2) return;
    std::string text;
    const char* previousEnd = tokens.front().text.begin();
    for (const CodeToken& token : tokens) {
      if (std::exchange(previousEnd, token.text.end()) != token.text.begin()) text += ' ';
      text += token.text;
    }
    const llvm::StringRef name = tokens[1].text;
    // Other pragmas act, and some would crash the preprocessor on request.
    if (name == "pragma" &&
        !llvm::is_contained({"once", "push_macro", "pop_macro"}, tokens.size() > 2 ? tokens[2].text : ""))
      return;
    skeleton_ += text + "\n";
    if (name == "define" && tokens.size() > 2) {
      MacroDefinition& definition = branches_[current_].definitions.emplace_back(tokens[2].text);
      for (const CodeToken& token : llvm::drop_begin(tokens, 3))
        definition.body.push_back(token.text);
    } else if (name.starts_with("if") || name.starts_with("el") || name == "endif") {
      readConditional(tokens, std::move(text));
    }
  }

  void readConditional(llvm::ArrayRef<CodeToken> tokens, std::string text) {
    const llvm::StringRef name = tokens[1].text;
    Branch branch{.position = {path_, tokens[0].line, tokens[0].column},
                  .directive = std::move(text),
                  .parent = current_,
                  .first = static_cast<unsigned>(branches_.size())};
    if (!name.starts_with("if")) {
      Branch& previous = branches_[current_];
      if (!previous.parent) return;
      previous.endLine = tokens[0].line;
      current_ = *previous.parent;
      if (name == "endif") return;
      branch.parent = previous.parent;
      branch.first = previous.first;
      branch.testedNames = previous.testedNames;
    }
    for (const CodeToken& token : tokens.drop_front(2))
      if (isIdentifier(token.text) && token.text != "defined" &&
          !llvm::is_contained(branch.testedNames, token.text))
        branch.testedNames.push_back(token.text);
    open(std::move(branch));
  }

  const std::string& path_;
  const std::string& text_;
  std::vector<Branch>& branches_;
  unsigned current_ = 0;
  std::vector<CodeToken> directive_;
  std::string skeleton_;
  unsigned line_ = 1;
  const char* lineStart_;
  const char* counted_;
};

} // namespace

bool isIdentifier(llvm::StringRef token) { return clang::isValidAsciiIdentifier(token); }

bool Branch::hasLaunch() const {
  for (size_t at = 0; at + 1 < code.size(); ++at)
    if ((code[at].text == "<<" && code[at + 1].text == "<") || code[at].text.starts_with("cudaLaunch"))
      return true;
  return false;
}

void Branches::addFile(const std::string& path, std::string text) {
  skeletons_.push_back({path, BranchReader(path, texts_.emplace_back(std::move(text)), branches_).run()});
}

} // namespace cudalint
