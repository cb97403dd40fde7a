#include "frontend/parse/ParsedUnit.h"

#include "frontend/parse/Parse.h"
#include "frontend/parse/SecondAttempt.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/FrontendAction.h>

namespace cudalint {
namespace {

constexpr unsigned maxAttempts = 3;

class Action final : public clang::ASTFrontendAction {
public:
  Action(Parse& parse, llvm::function_ref<void()> finished) : parse_(parse), finished_(finished) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
    return parse_.start(finished_);
  }

private:
  Parse& parse_;
  llvm::function_ref<void()> finished_;
};

llvm::Error parseWith(const CompileSetup& setup, const InheritedSpaces& spaces, const Preamble* preamble,
                      FileLog* log, llvm::function_ref<void(Parse&)> use) {
  auto invocation = makeInvocation(setup, preamble, log);
  if (!invocation) return invocation.takeError();
  Parse unit(setup, spaces, std::move(*invocation), preamble);
  bool parsed = false;
  const auto finished = [&] {
    parsed = true;
    use(unit);
  };
  Action action(unit, finished);
  unit.compiler().ExecuteAction(action);
  if (parsed) return llvm::Error::success();
  const std::string cause = unit.errors().empty() ? "Clang stopped early" : unit.errors().front().message;
  return llvm::createStringError("cannot parse " + setup.file + ": " + cause);
}

llvm::Error parseOnce(const CompileSetup& setup, const InheritedSpaces& spaces, const ParseAids& aids,
                      llvm::function_ref<void(Parse&)> use) {
  // What lies in a preamble has been parsed without the keywords.
  if (const std::optional<Preamble> preamble =
          setup.namesLackingKeyword.empty() ? preambleFor(setup, aids) : std::nullopt) {
    llvm::Error failure = parseWith(setup, spaces, &*preamble, aids.log, use);
    if (!failure) return failure;
    // Clang may have refused the preamble. Any other cause will show again.
    llvm::consumeError(std::move(failure));
  }
  return parseWith(setup, spaces, nullptr, aids.log, use);
}

} // namespace

llvm::Error parseUnit(const CompileSetup& setup, llvm::function_ref<void(ParsedUnit&)> use,
                      const ParseAids& aids) {
  std::optional<CompileSetup> next = setup;
  InheritedSpaces spaces;
  std::string excess;
  for (unsigned attempt = 1; next; ++attempt) {
    const CompileSetup current = *std::exchange(next, std::nullopt);
    const auto useOrAmend = [&](Parse& unit) {
      if (const std::optional<CompileError>& fatal = unit.fatalError()) {
        const Position place = unit.positionOf(fatal->location);
        excess = fatal->message + ", at " + place.file + ":" + std::to_string(place.line);
        return;
      }
      if (attempt < maxAttempts) {
        next = amendSetup(unit);
        const std::size_t known = spaces.size();
        spaces.insert(unit.omittedSpaces().begin(), unit.omittedSpaces().end());
        if (!next && spaces.size() != known) next = current;
      }
      if (!next) use(unit);
    };
    if (llvm::Error failure = parseOnce(current, spaces, aids, useOrAmend)) return failure;
  }
  return excess.empty() ? llvm::Error::success() : llvm::createStringError(excess);
}

} // namespace cudalint
