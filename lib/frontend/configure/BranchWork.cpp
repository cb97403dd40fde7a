#include "frontend/configure/BranchWork.h"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace cudalint {
namespace {

constexpr unsigned kMostMacroDepth = 4;

bool isWorkByItself(llvm::StringRef token) {
  if (token.ends_with("=")) return !llvm::is_contained({"==", "!=", "<=", ">="}, token);
  return llvm::is_contained({"[", "->", "++", "--", "threadIdx", "blockIdx", "asm", "__asm", "__asm__"},
                            token);
}

bool isHarmlessName(llvm::StringRef name) {
  return llvm::is_contained({"assert", "printf", "__trap", "__nanosleep", "cudaGridDependencySynchronize",
                             "cudaTriggerProgrammaticLaunchCompletion"},
                            name);
}

class WorkFinder {
public:
  explicit WorkFinder(ParsedUnit& unit)
      : preprocessor_(unit.compiler().getPreprocessor()), context_(unit.context()) {}

  bool findsIn(llvm::ArrayRef<std::string> tokens, unsigned depth) const {
    for (size_t at = 0; at < tokens.size(); ++at) {
      const llvm::StringRef token = tokens[at];
      if (token == "constexpr" && at + 3 < tokens.size() && tokens[at + 3] == "=") {
        at += tokens.drop_front(at).take_until([](llvm::StringRef each) { return each == ";"; }).size();
        continue;
      }
      const llvm::StringRef previous = at > 0 ? llvm::StringRef(tokens[at - 1]) : "";
      const bool isCalled = at + 1 < tokens.size() && tokens[at + 1] == "(";
      const bool loads = token == "*" && llvm::is_contained({"", "return", "(", ",", "!"}, previous);
      if (isWorkByItself(token) || loads || (token == ">" && isCalled)) return true;
      if (isIdentifier(token) && !isHarmlessName(token) && findsBehind(token, isCalled, depth)) return true;
    }
    return false;
  }

private:
  bool findsBehind(llvm::StringRef name, bool isCalled, unsigned depth) const {
    const clang::IdentifierInfo* identifier = preprocessor_.getIdentifierInfo(name);
    if (const clang::MacroInfo* macro = preprocessor_.getMacroInfo(identifier)) {
      std::vector<std::string> body;
      for (const clang::Token& token : macro->tokens())
        body.push_back(preprocessor_.getSpelling(token));
      return depth == kMostMacroDepth || findsIn(body, depth + 1);
    }
    if (!isCalled || identifier->isKeyword(preprocessor_.getLangOpts())) return false;
    const auto callees = context_.getTranslationUnitDecl()->lookup(identifier);
    return callees.empty() || !llvm::all_of(callees, [](const clang::NamedDecl* callee) {
             const clang::FunctionDecl* function = callee->getAsFunction();
             return function != nullptr && (function->isNoReturn() || function->isConstexpr());
           });
  }

  clang::Preprocessor& preprocessor_;
  clang::ASTContext& context_;
};

} // namespace

bool doesWork(const Branch& branch, ParsedUnit& unit) {
  std::vector<std::string> tokens;
  tokens.reserve(branch.code.size());
  for (const CodeToken& token : branch.code)
    tokens.push_back(token.text.str());
  return WorkFinder(unit).findsIn(tokens, 0);
}

} // namespace cudalint
