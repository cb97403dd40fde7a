// The search starts from each parameter's likeliest argument and changes one at a time, keeping a change that
// leaves fewer errors. A failed try harms nothing else: its errors belong to its own instantiations.
#include "frontend/lower/AssumedInstantiation.h"

#include "frontend/lower/PlausibleArguments.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/ADT/SetVector.h>

#include <limits>
#include <set>

namespace cudalint {
namespace {

constexpr std::size_t triesPerKernel = 96;
constexpr std::size_t triesPerLauncher = 6;
constexpr std::size_t maxLaunchers = 3;
constexpr std::size_t unusable = std::numeric_limits<std::size_t>::max();

/// For each parameter, which of its candidates.
using Choice = std::vector<std::size_t>;

class Instantiator {
public:
  Instantiator(ParsedUnit& unit, const Survey& survey, llvm::function_ref<bool()> isDone)
      : unit_(unit), sema_(unit.compiler().getSema()), survey_(survey), isDone_(isDone),
        // Outside every declaration, so that none is blamed for the errors.
        point_(sema_.SourceMgr.getLocForEndOfFile(sema_.SourceMgr.getMainFileID())) {}

  void run(clang::FunctionTemplateDecl& kernel) {
    for (clang::FunctionTemplateDecl* launcher : idleLaunchers(kernel))
      if (search(*launcher, triesPerLauncher)) return;
    // Uninstantiated templates may name a specialization without causing its definition.
    for (clang::FunctionDecl* named : llvm::to_vector(kernel.specializations())) {
      if (!named->isReferenced() || survey_.misrecovered.contains(named->getCanonicalDecl())) continue;
      define(*named);
      if (isDone_()) return;
    }
    search(kernel, triesPerKernel);
  }

private:
  /// Function templates that name the kernel and are never instantiated either.
  std::vector<clang::FunctionTemplateDecl*> idleLaunchers(const clang::FunctionTemplateDecl& kernel) const {
    llvm::SetVector<clang::FunctionTemplateDecl*, std::vector<clang::FunctionTemplateDecl*>> launchers;
    for (const TemplateMention& mention : survey_.mentions.lookup(kernel.getCanonicalDecl())) {
      auto* launcher = mention.function ? mention.function->getDescribedFunctionTemplate() : nullptr;
      if (launcher == nullptr || launcher->isInvalidDecl() ||
          launcher->getDeclContext()->isDependentContext())
        continue;
      const auto isDefined = [](const clang::FunctionDecl* instance) { return instance->hasBody(); };
      if (launchers.size() < maxLaunchers && llvm::none_of(launcher->specializations(), isDefined))
        launchers.insert(launcher);
    }
    return launchers.takeVector();
  }

  bool search(clang::FunctionTemplateDecl& generic, std::size_t maxTries) {
    std::vector<std::vector<clang::TemplateArgument>> candidates;
    for (unsigned i = 0; i < generic.getTemplateParameters()->size(); ++i) {
      candidates.push_back(plausibleArguments(generic, i, survey_));
      if (candidates.back().empty()) return false;
    }
    Choice best(candidates.size(), 0);
    std::size_t fewestErrors = unusable;
    std::set<Choice> tried;
    for (std::size_t before = 0; tried.empty() || tried.size() != before;) {
      before = tried.size();
      for (const Choice& choice : neighbours(Choice(best), candidates)) {
        if (tried.size() == maxTries) return false;
        if (!tried.insert(choice).second) continue;
        const std::size_t errors = attempt(generic, candidates, choice);
        if (isDone_()) {
          tryOtherFlags(generic, candidates, choice);
          return true;
        }
        if (errors >= fewestErrors) continue;
        fewestErrors = errors;
        best = choice;
        break;
      }
    }
    return false;
  }

  /// Other files may set a flag either way, and each way has code of its own.
  void tryOtherFlags(clang::FunctionTemplateDecl& generic,
                     llvm::ArrayRef<std::vector<clang::TemplateArgument>> candidates, const Choice& choice) {
    std::vector<clang::TemplateArgument> arguments;
    bool hasFlag = false;
    for (const auto& [options, chosen] : llvm::zip_equal(candidates, choice)) {
      clang::TemplateArgument& argument = arguments.emplace_back(options[chosen]);
      if (argument.getKind() != clang::TemplateArgument::Integral ||
          !argument.getIntegralType()->isBooleanType())
        continue;
      llvm::APSInt value = argument.getAsIntegral();
      value = value.isZero() ? 1 : 0;
      argument = {sema_.Context, value, argument.getIntegralType()};
      hasFlag = true;
    }
    if (clang::FunctionDecl* instance = hasFlag ? declare(generic, std::move(arguments)) : nullptr)
      define(*instance);
  }

  /// `centre`, then what differs from it in one parameter or sets all alike, likelier candidates first.
  static std::vector<Choice> neighbours(const Choice& centre,
                                        llvm::ArrayRef<std::vector<clang::TemplateArgument>> candidates) {
    std::vector<Choice> choices = {centre};
    for (std::size_t rank = 0, before = 0; choices.size() != before; ++rank) {
      before = choices.size();
      Choice alike = centre;
      for (std::size_t i = 0; i < centre.size(); ++i) {
        if (rank >= candidates[i].size()) continue;
        choices.push_back(centre);
        choices.back()[i] = alike[i] = rank;
      }
      if (alike != centre) choices.push_back(std::move(alike));
    }
    return choices;
  }

  /// Returns the number of errors that it caused.
  std::size_t attempt(clang::FunctionTemplateDecl& generic,
                      llvm::ArrayRef<std::vector<clang::TemplateArgument>> candidates, const Choice& choice) {
    const std::size_t before = unit_.errors().size();
    std::vector<clang::TemplateArgument> arguments;
    for (const auto& [options, chosen] : llvm::zip_equal(candidates, choice))
      arguments.push_back(options[chosen]);
    clang::FunctionDecl* instance = declare(generic, std::move(arguments));
    if (instance == nullptr) return unusable;
    define(*instance);
    // With none, it either worked or met the wreck of an earlier try.
    return unit_.errors().size() > before ? unit_.errors().size() - before : unusable;
  }

  clang::FunctionDecl* declare(clang::FunctionTemplateDecl& generic,
                               std::vector<clang::TemplateArgument> arguments) {
    while (!arguments.empty() && arguments.back().isNull())
      arguments.pop_back();
    clang::TemplateArgumentListInfo written(point_, point_);
    for (const auto& [index, argument] : llvm::enumerate(arguments)) {
      if (argument.isNull()) argument = defaultArgument(generic, llvm::ArrayRef(arguments).take_front(index));
      if (argument.isNull()) return nullptr;
      const bool isDeclaration = argument.getKind() == clang::TemplateArgument::Declaration;
      written.addArgument(sema_.getTrivialTemplateArgumentLoc(
          argument, isDeclaration ? argument.getParamTypeForDecl() : clang::QualType(), point_));
    }
    clang::sema::TemplateDeductionInfo deduction(point_);
    clang::FunctionDecl* instance = nullptr;
    const auto result =
        sema_.DeduceTemplateArguments(&generic, &written, instance, deduction, /*IsAddressOfFunction=*/true);
    return result == clang::TemplateDeductionResult::Success ? instance : nullptr;
  }

  /// That of the parameter after `earlier`; null if it has none.
  clang::TemplateArgument defaultArgument(clang::FunctionTemplateDecl& generic,
                                          llvm::ArrayRef<clang::TemplateArgument> earlier) {
    clang::NamedDecl* parameter = generic.getTemplateParameters()->getParam(earlier.size());
    bool hasDefault = false;
    return sema_
        .SubstDefaultTemplateArgumentIfAvailable(&generic, {}, point_, point_, parameter, earlier, earlier,
                                                 hasDefault)
        .getArgument();
  }

  void define(clang::FunctionDecl& instance) {
    instance.setIsUsed();
    sema_.InstantiateFunctionDefinition(point_, &instance, /*Recursive=*/true, /*DefinitionRequired=*/false,
                                        /*AtEndOfTU=*/true);
    sema_.PerformPendingInstantiations();
  }

  ParsedUnit& unit_;
  clang::Sema& sema_;
  const Survey& survey_;
  llvm::function_ref<bool()> isDone_;
  clang::SourceLocation point_;
};

} // namespace

void instantiatePlausibly(ParsedUnit& unit, const Survey& survey, clang::FunctionTemplateDecl& kernel,
                          llvm::function_ref<bool()> isDone) {
  if (!isDone()) Instantiator(unit, survey, isDone).run(kernel);
}

} // namespace cudalint
