#include "frontend/lower/PlausibleArguments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// How many of the user's own classes, functions or enumerators to offer for one parameter.
constexpr std::size_t maxOwnCandidates = 6;

bool matches(llvm::StringRef name, const char* pattern) {
  return llvm::Regex(pattern, llvm::Regex::IgnoreCase).match(name);
}

bool isFunctor(const clang::CXXRecordDecl& record) {
  const auto call = record.getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call);
  return llvm::any_of(record.lookup(call), [](const clang::NamedDecl* method) {
    const clang::FunctionDecl* function = method->getAsFunction();
    return function != nullptr && function->hasAttr<clang::CUDADeviceAttr>();
  });
}

class Guesser {
public:
  Guesser(const clang::FunctionTemplateDecl& generic, const Survey& survey)
      : generic_(generic), survey_(survey), context_(generic.getASTContext()) {}

  std::vector<clang::TemplateArgument> guess(unsigned index) {
    const clang::NamedDecl& parameter = *generic_.getTemplateParameters()->getParam(index);
    if (!parameter.isParameterPack()) addWritten(index);
    if (const auto* type = dyn_cast<clang::TemplateTypeParmDecl>(&parameter)) {
      if (type->hasDefaultArgument() || type->isParameterPack()) add({});
      addTypes(type->getName());
    } else if (const auto* value = dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter)) {
      // Guesses would only distract the search from a value that the program states.
      if (!candidates_.empty()) return std::move(candidates_);
      if (value->hasDefaultArgument() || value->isParameterPack()) add({});
      addValues(*value);
    } else {
      if (llvm::cast<clang::TemplateTemplateParmDecl>(parameter).hasDefaultArgument()) add({});
      addTemplates();
    }
    return std::move(candidates_);
  }

private:
  void add(const clang::TemplateArgument& argument) {
    const auto isSame = [&](const clang::TemplateArgument& known) {
      return known.structurallyEquals(argument);
    };
    if (llvm::none_of(candidates_, isSame)) candidates_.push_back(argument);
  }

  void addType(clang::QualType type) { add(type); }

  void addWritten(unsigned index) {
    const auto mentions = survey_.mentions.find(generic_.getCanonicalDecl());
    if (mentions == survey_.mentions.end()) return;
    for (const TemplateMention& mention : mentions->second) {
      const auto written = mention.expression->template_arguments();
      if (index < written.size() && !written[index].getArgument().isInstantiationDependent() &&
          candidates_.size() < maxOwnCandidates)
        add(written[index].getArgument());
    }
  }

  void addTypes(llvm::StringRef name) {
    if (matches(name,
                "^(f|fn|op)[0-9]?$|func|op(erator)?(_?t|_?type)?$|lambda|pred|comp(are|arator)|callable"))
      addFunctors();
    if (matches(name, "index|idx|^u?int|size|offset|count|^i$|^id(_?t|_?type)?$")) addType(context_.IntTy);
    addType(context_.FloatTy);
    addType(context_.IntTy);
    for (const char* vector : {"float4", "__half"})
      addNamedClass(vector);
    addFunctors();
    addClasses([](const clang::CXXRecordDecl& record) { return !isFunctor(record); });
    addType(context_.DoubleTy);
  }

  void addFunctors() {
    addClasses(isFunctor);
    addNamedClass("__cudalint_functor");
  }

  void addNamedClass(llvm::StringRef name) {
    for (const clang::NamedDecl* found :
         context_.getTranslationUnitDecl()->lookup(&context_.Idents.get(name)))
      if (const auto* record = dyn_cast<clang::CXXRecordDecl>(found))
        addType(context_.getCanonicalTagType(record));
  }

  /// The latest come first: they are nearest to the template, and the earliest are from headers.
  void addClasses(llvm::function_ref<bool(const clang::CXXRecordDecl&)> suits) {
    const std::size_t limit = candidates_.size() + maxOwnCandidates;
    for (const clang::CXXRecordDecl* record : llvm::reverse(survey_.classes))
      if (candidates_.size() < limit && !record->isTemplated() && suits(*record))
        addType(context_.getCanonicalTagType(record));
  }

  void addTemplates() {
    for (const clang::CXXRecordDecl* record : llvm::reverse(survey_.classes))
      if (clang::ClassTemplateDecl* generic = record->getDescribedClassTemplate())
        if (candidates_.size() < maxOwnCandidates) add(clang::TemplateArgument(clang::TemplateName(generic)));
  }

  void addValues(const clang::NonTypeTemplateParmDecl& parameter) {
    const clang::QualType type = parameter.getType();
    if (type->isBooleanType()) {
      addInteger(0, type);
      addInteger(1, type);
    } else if (const clang::EnumDecl* enumeration = type->getAsEnumDecl()) {
      for (const clang::EnumConstantDecl* constant : enumeration->enumerators())
        if (candidates_.size() < maxOwnCandidates) addInteger(constant->getInitVal().getExtValue(), type);
    } else if (type->isFunctionPointerType()) {
      addFunctions(type);
    } else {
      for (const int value : {likeliestInteger(parameter.getName()), 32, 256, 128, 64, 16, 8, 4, 2, 1})
        addInteger(value, context_.IntTy);
    }
  }

  void addInteger(std::int64_t value, clang::QualType type) {
    add(clang::TemplateArgument(context_, context_.MakeIntValue(value, type), type));
  }

  void addFunctions(clang::QualType pointer) {
    for (const clang::FunctionDecl* function : llvm::reverse(survey_.deviceFunctions))
      if (candidates_.size() < maxOwnCandidates && function->getDeclContext()->isFileContext() &&
          context_.hasSameFunctionTypeIgnoringExceptionSpec(function->getType(), pointer->getPointeeType()))
        add(clang::TemplateArgument(const_cast<clang::FunctionDecl*>(function), pointer));
  }

  int likeliestInteger(llvm::StringRef name) const {
    if (matches(name, "warp_?size|wave")) return 32;
    if (matches(name, "per_?thread|items|vec|unroll|ilp|pack|coars|stage|radius|warps|^t[mn]$|thread_?[mn]$"))
      return 4;
    if (matches(name, "thread|block|^nt$|^tpb$|^bs$")) return hasTwoDimensionalBlock() ? 16 : 256;
    return 32;
  }

  bool hasTwoDimensionalBlock() const {
    const auto range = clang::CharSourceRange::getTokenRange(generic_.getSourceRange());
    return clang::Lexer::getSourceText(range, context_.getSourceManager(), context_.getLangOpts())
        .contains("threadIdx.y");
  }

  const clang::FunctionTemplateDecl& generic_;
  const Survey& survey_;
  clang::ASTContext& context_;
  std::vector<clang::TemplateArgument> candidates_;
};

} // namespace

std::vector<clang::TemplateArgument> plausibleArguments(const clang::FunctionTemplateDecl& generic,
                                                        unsigned parameter, const Survey& survey) {
  return Guesser(generic, survey).guess(parameter);
}

} // namespace cudalint
