#include "frontend/lower/KernelCode.h"

#include "frontend/lower/AssumedInstantiation.h"
#include "frontend/lower/Dependencies.h"
#include "frontend/lower/EarlyEnds.h"
#include "frontend/lower/Emission.h"
#include "frontend/lower/Obstacles.h"
#include "frontend/lower/Survey.h"
#include "frontend/lower/UnseenCode.h"
#include "frontend/parse/KernelName.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

std::string describeArguments(const clang::FunctionDecl& instance) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::ListSeparator comma;
  const auto& parameters = *instance.getPrimaryTemplate()->getTemplateParameters();
  for (const auto& [parameter, argument] :
       llvm::zip(parameters, instance.getTemplateSpecializationArgs()->asArray())) {
    stream << comma;
    if (!parameter->getName().empty()) stream << parameter->getName() << " = ";
    argument.print(instance.getASTContext().getPrintingPolicy(), stream, /*IncludeType=*/false);
  }
  return text;
}

class KernelLister {
public:
  explicit KernelLister(ParsedUnit& unit) : unit_(unit), survey_(surveyUserCode(unit)), dependencies_(unit) {}

  std::vector<EmittedKernel> list() {
    findEntries();
    return takeKernels();
  }

  KernelCode emit(llvm::LLVMContext& context) {
    findEntries();
    KernelCode code{.module = emitAll(context), .kernels = takeKernels()};
    std::vector<const clang::Decl*> reached;
    for (const EmittedKernel& kernel : code.kernels)
      llvm::append_range(reached, kernel.uses);
    code.unseenFunctions = unseenFunctionsOf(unit_, reached);
    return code;
  }

private:
  struct Entry {
    EmittedKernel kernel;
    clang::SourceLocation location;
    Reach reach;
  };

  void findEntries() {
    std::vector<const clang::FunctionDecl*> idle;
    for (const clang::FunctionDecl* definition : survey_.kernels)
      if (!addDefinition(*definition)) idle.push_back(definition);
    // Last, so that no assumed instantiation is mistaken for one of the file's own.
    for (const clang::FunctionDecl* pattern : idle)
      addAssumed(*pattern);
    addLostKernels();
    traceEntries();
    const clang::SourceManager& sources = unit_.context().getSourceManager();
    llvm::stable_sort(entries_, [&](const Entry& left, const Entry& right) {
      return sources.isBeforeInTranslationUnit(left.location, right.location);
    });
  }

  std::vector<EmittedKernel> takeKernels() {
    std::vector<EmittedKernel> kernels;
    for (Entry& entry : entries_) {
      entry.kernel.uses = std::move(entry.reach.declarations);
      kernels.push_back(std::move(entry.kernel));
    }
    return kernels;
  }

  /// False for a template that has no instantiation.
  bool addDefinition(const clang::FunctionDecl& definition) {
    if (!definition.isTemplated()) {
      add(definition, definition);
      return true;
    }
    const std::vector<const clang::FunctionDecl*> instances = instancesOf(definition);
    for (const clang::FunctionDecl* instance : instances)
      add(*instance, definition);
    const clang::FunctionTemplateDecl* generic = definition.getDescribedFunctionTemplate();
    return !instances.empty() ||
           (generic != nullptr &&
            llvm::any_of(generic->specializations(), std::mem_fn(&clang::FunctionDecl::hasSkippedBody)));
  }

  std::vector<const clang::FunctionDecl*> instancesOf(const clang::FunctionDecl& pattern) const {
    std::vector<const clang::FunctionDecl*> instances;
    if (const clang::FunctionTemplateDecl* generic = pattern.getDescribedFunctionTemplate())
      for (const clang::FunctionDecl* instance : generic->specializations())
        if (instance->isTemplateInstantiation() && (instance->hasBody() || instance->isInvalidDecl()) &&
            !survey_.misrecovered.contains(instance->getCanonicalDecl()))
          instances.push_back(instance);
    return instances;
  }

  void addAssumed(const clang::FunctionDecl& pattern) {
    clang::FunctionTemplateDecl* generic = pattern.getDescribedFunctionTemplate();
    const Reach written = dependencies_.reachOf(pattern);
    if (written.error) {
      obstruct(add(pattern, pattern), *written.error);
      return;
    }
    const auto isSound = [&](const clang::FunctionDecl* instance) {
      return !dependencies_.reachOf(*instance).error;
    };
    const auto isDone = [&] { return llvm::any_of(instancesOf(pattern), isSound); };
    if (generic != nullptr && !generic->getDeclContext()->isDependentContext())
      instantiatePlausibly(unit_, survey_, *generic, isDone);
    if (!isDone()) {
      explainIdleTemplate(add(pattern, pattern), instancesOf(pattern));
      return;
    }
    for (const clang::FunctionDecl* instance : instancesOf(pattern))
      if (isSound(instance)) add(*instance, pattern).kernel.assumedArguments = describeArguments(*instance);
  }

  void explainIdleTemplate(Entry& entry, llvm::ArrayRef<const clang::FunctionDecl*> failures) {
    EmittedKernel& kernel = entry.kernel;
    kernel.obstacle = "the template is never instantiated, and no plausible arguments compile";
    kernel.cure = "instantiate it explicitly, or lint a file that launches it";
    kernel.obstaclePosition = kernel.range.begin;
    kernel.isIdleTemplate = unit_.missingHeaders().empty();
    if (failures.empty()) return;
    const CompileError error = *dependencies_.reachOf(*failures.front()).error;
    kernel.obstacle += llvm::formatv(" (with {0}: {1})", describeArguments(*failures.front()), error.message);
    kernel.obstaclePosition = unit_.positionOf(error.location);
    if (!unit_.missingHeaders().empty()) kernel.cure = cureFor(error, unit_.missingHeaders());
  }

  void addLostKernels() {
    llvm::DenseSet<clang::SourceLocation> bodies;
    for (const clang::FunctionDecl* definition : survey_.kernels) {
      bodies.insert(definition->getLocation());
      if (const clang::Stmt* body = definition->getBody()) bodies.insert(body->getBeginLoc());
    }
    for (const WrittenKernel& written : unit_.writtenKernels()) {
      if (!unit_.isUserCode(written.nameLocation) || bodies.contains(written.nameLocation) ||
          bodies.contains(written.header.getEnd()))
        continue;
      entries_.push_back(
          {{.name = written.name, .range = rangeOf(written.nameLocation)}, written.nameLocation});
      obstruct(entries_.back(), dependencies_.likeliestError(written.header));
    }
  }

  Entry& add(const clang::FunctionDecl& function, const clang::FunctionDecl& definition) {
    const clang::FunctionDecl* defined = function.getDefinition();
    Entry& entry = entries_.emplace_back();
    entry.location = definition.getLocation();
    entry.kernel = {.declaration = defined != nullptr ? defined : &function,
                    .name = nameWithArguments(function),
                    .range = rangeOf(entry.location)};
    return entry;
  }

  Range rangeOf(clang::SourceLocation name) const {
    const clang::ASTContext& context = unit_.context();
    const clang::SourceManager& sources = context.getSourceManager();
    const Position begin = unit_.positionOf(name);
    const unsigned length =
        clang::Lexer::MeasureTokenLength(sources.getFileLoc(name), sources, context.getLangOpts());
    return {begin, begin.line, begin.column + length};
  }

  void obstruct(Entry& entry, const CompileError& error) const {
    entry.kernel.obstacle = causeOf(error, unit_.missingHeaders());
    entry.kernel.cure = cureFor(error, unit_.missingHeaders());
    entry.kernel.obstaclePosition =
        unit_.positionOf(error.location.isValid() ? error.location : entry.location);
  }

  void traceEntries() {
    // What was traced before may have gained a definition since.
    Dependencies current(unit_);
    const auto endingEarly = functionsThatEndEarly(unit_);
    for (Entry* entry : soundEntries()) {
      entry->reach = current.reachOf(*entry->kernel.declaration);
      if (entry->reach.error)
        obstruct(*entry, *entry->reach.error);
      else if (const auto rest = endingEarly.find(entry->location); rest != endingEarly.end())
        obstruct(*entry, rest->second);
    }
  }

  std::vector<Entry*> soundEntries() {
    std::vector<Entry*> sound;
    for (Entry& entry : entries_)
      if (entry.kernel.obstacle.empty()) sound.push_back(&entry);
    return sound;
  }

  Emission emitEntries(llvm::LLVMContext& context, llvm::ArrayRef<Entry*> entries) {
    std::vector<const Reach*> reaches;
    for (const Entry* entry : entries)
      reaches.push_back(&entry->reach);
    return cudalint::emit(unit_, context, reaches);
  }

  /// One error in code generation loses the whole module, so then the kernels at fault are singled out.
  std::unique_ptr<llvm::Module> emitAll(llvm::LLVMContext& context) {
    Emission emission = emitEntries(context, soundEntries());
    if (!emission.module) {
      for (Entry* entry : soundEntries())
        if (const Emission alone = emitEntries(context, entry); !alone.module) obstruct(*entry, alone.error);
      emission = emitEntries(context, soundEntries());
    }
    for (const auto& [index, entry] : llvm::enumerate(soundEntries())) {
      entry->kernel.function = emission.module ? emission.functions[index] : nullptr;
      if (entry->kernel.function == nullptr)
        obstruct(*entry,
                 emission.module ? CompileError{.message = "Clang emits no code for it"} : emission.error);
    }
    return emission.module ? std::move(emission.module) : std::make_unique<llvm::Module>("kernels", context);
  }

  ParsedUnit& unit_;
  const Survey survey_;
  Dependencies dependencies_;
  std::vector<Entry> entries_;
};

} // namespace

KernelCode emitKernels(ParsedUnit& unit, llvm::LLVMContext& context) {
  return KernelLister(unit).emit(context);
}

std::vector<EmittedKernel> listKernels(ParsedUnit& unit) { return KernelLister(unit).list(); }

} // namespace cudalint
