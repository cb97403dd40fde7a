#include "frontend/LoadUnit.h"

#include "frontend/ReadHost.h"
#include "frontend/configure/ArchitectureBranches.h"
#include "frontend/configure/HiddenKernels.h"
#include "frontend/configure/NeededArchitecture.h"
#include "frontend/host/Layout.h"
#include "frontend/index/BuildSyntax.h"
#include "frontend/index/IndexSource.h"
#include "frontend/lower/DeviceLink.h"
#include "frontend/lower/StatedBlock.h"
#include "frontend/normalize/Normalizer.h"
#include "frontend/normalize/UniformLoads.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

/// Clang names a lambda by its absolute path.
std::string withoutPlaces(std::string name) {
  static const llvm::Regex kPlace(" at [^()]*/([^/()]*:[0-9]+):[0-9]+\\)");
  while (kPlace.match(name))
    name = kPlace.sub(" at \\1)", name);
  return name;
}

void nameSlots(std::vector<Slot>& slots, const clang::FunctionDecl& kernel) {
  const clang::ASTContext& context = kernel.getASTContext();
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters())) {
    const clang::CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
    for (const ScalarMember& scalar : scalarsOf(parameter->getType(), context)) {
      const auto slot = llvm::find_if(
          slots, [&](const Slot& each) { return each.parameter == index && each.offset == scalar.offset; });
      if (slot == slots.end()) continue;
      const bool isCapture = record && record->isLambda() && !scalar.path.empty();
      slot->name = isCapture ? scalar.path.substr(1) : parameter->getNameAsString() + scalar.path;
      slot->elementBytes = byteSizeOf(scalar.type->getPointeeType(), context);
      slot->isRestrict |= scalar.type.isRestrictQualified();
    }
  }
}

/// Clang checks `__cluster_dims__`, but leaves it out of the IR.
void markCluster(const clang::FunctionDecl& declaration, llvm::Function& kernel) {
  const auto* stated = declaration.getAttr<clang::CUDAClusterDimsAttr>();
  if (!stated) return;
  const auto sizeOf = [&](const clang::Expr* size) {
    const std::optional<llvm::APSInt> value =
        size ? size->getIntegerConstantExpr(declaration.getASTContext()) : std::nullopt;
    return value ? value->getZExtValue() : 1;
  };
  kernel.addFnAttr("nvvm.cluster_dim", llvm::formatv("{0},{1},{2}", sizeOf(stated->getX()),
                                                     sizeOf(stated->getY()), sizeOf(stated->getZ()))
                                           .str());
}

void addKernel(const EmittedKernel& emitted, Normalizer& normalizer, LoadedUnit& loaded) {
  Kernel& kernel = loaded.unit.kernels.emplace_back(Kernel{.name = withoutPlaces(emitted.name),
                                                           .range = emitted.range,
                                                           .status = KernelStatus::Skipped,
                                                           .reason = emitted.obstacle,
                                                           .cure = emitted.cure,
                                                           .obstaclePosition = emitted.obstaclePosition,
                                                           .assumedArguments = emitted.assumedArguments,
                                                           .isIdleTemplate = emitted.isIdleTemplate});
  kernel.lastLine = kernel.range.begin.line;
  if (emitted.declaration) {
    const clang::SourceManager& sources = emitted.declaration->getASTContext().getSourceManager();
    kernel.lastLine =
        std::max(kernel.lastLine, sources.getExpansionLineNumber(emitted.declaration->getEndLoc()));
  }
  LoweredKernel& lowered = loaded.lowered.emplace_back();
  if (!emitted.function) return;
  markCluster(*emitted.declaration, *emitted.function);
  const std::optional<StatedBlock> stated = statedBlockOf(*emitted.declaration);
  llvm::Expected<LoweredKernel> normalized =
      normalizer.normalize(*emitted.function, stated ? std::optional(stated->block) : std::nullopt);
  if (!normalized) {
    kernel.reason = llvm::toString(normalized.takeError());
    kernel.cure = "split the kernel, or the helpers that it calls many times over";
    return;
  }
  lowered = std::move(*normalized);
  nameSlots(lowered.slots, *emitted.declaration);
  nameLoadedSlots(lowered.slots);
  kernel.status = KernelStatus::Analyzed;
}

void addDroppedLaunches(llvm::ArrayRef<DroppedLaunch> launches, LoadedUnit& loaded) {
  for (const DroppedLaunch& launch : launches)
    for (const auto [kernel, lowered] : llvm::zip(loaded.unit.kernels, loaded.lowered))
      if (llvm::StringRef(kernel.name).split('<').first == launch.kernel)
        lowered.gaps.push_back(
            {.reason = llvm::formatv("a compile error hides its launch at {0}:{1}",
                                     llvm::sys::path::filename(launch.position.file), launch.position.line),
             .position = launch.position});
}

std::string remarkOnErrors(ParsedUnit& unit, size_t errors, llvm::ArrayRef<DroppedLaunch> dropped) {
  std::string effect = "no kernel depends on";
  if (!dropped.empty())
    effect =
        llvm::formatv("{0} the launch of '{1}' at {2}:{3}{4}", errors == 1 ? "hides" : "hide",
                      dropped.front().kernel, dropped.front().position.file, dropped.front().position.line,
                      dropped.size() > 1 ? " and " + std::to_string(dropped.size() - 1) + " more" : "");
  const CompileError& first = unit.errors().front();
  const Position place = unit.positionOf(first.location);
  return llvm::formatv("{0}: {1} compile error{2} that {3}; the first is at {4}:{5}: {6}", unit.setup().file,
                       errors, errors == 1 ? "" : "s", effect, place.file, place.line, first.message);
}

/// Parses again until the macros and the architecture are settled: each of them once, and the architecture
/// once more if the choice turns out badly.
class Loader {
public:
  Loader(const CompileSetup& setup, llvm::function_ref<void(LoadedUnit&)> use, const ParseAids& aids,
         bool servesProofs)
      : use_(use), aids_(aids), servesProofs_(servesProofs), next_(setup),
        isArchitectureSettled_(!setup.targets.architectures.empty()) {}

  llvm::Error run() {
    while (next_) {
      const CompileSetup setup = *std::exchange(next_, std::nullopt);
      llvm::Error inner = llvm::Error::success();
      llvm::Error outer = parseUnit(
          setup, [&](ParsedUnit& parsed) { inner = llvm::joinErrors(std::move(inner), load(parsed)); },
          aids_);
      if (llvm::Error error = llvm::joinErrors(std::move(outer), std::move(inner))) return error;
    }
    return llvm::Error::success();
  }

private:
  /// What to go back to if the architecture that was chosen for the sake of branches costs more than it
  /// shows.
  struct Retreat {
    Architecture architecture;
    llvm::StringSet<> examinable;
    /// The kernels that have, there, a working alternative to the branches.
    llvm::StringSet<> withAlternatives;
  };

  llvm::Error load(ParsedUnit& parsed) {
    LoadedUnit loaded{.sourceFiles = parsed.userFiles(), .compileErrors = parsed.errors().size()};
    llvm::LLVMContext context;
    const KernelCode code = emitKernels(parsed, context);
    BranchTrials trials(parsed);
    if (triesMacros(trials, code)) return llvm::Error::success();
    ArchitectureBranches branches(trials, code);
    if (triesArchitecture(parsed.setup(), code, branches)) return llvm::Error::success();

    llvm::Error error = llvm::Error::success();
    parseCompanions(parsed.setup(), aids_, [&](llvm::ArrayRef<ParsedUnit*> companions) {
      error =
          llvm::joinErrors(std::move(error), finish({parsed, companions}, code, trials, branches, loaded));
    });
    return error;
  }

  llvm::Error finish(const LinkedUnits& units, const KernelCode& code, BranchTrials& trials,
                     ArchitectureBranches& branches, LoadedUnit& loaded) {
    ParsedUnit& parsed = units.own();
    linkDeviceCode(*code.module, units);
    Normalizer normalizer([&](llvm::StringRef path) { return units.isUserFile(path); });
    for (const auto [index, emitted] : llvm::enumerate(code.kernels)) {
      addKernel(emitted, normalizer, loaded);
      llvm::append_range(loaded.lowered.back().gaps, branches.gapsOf(index));
    }
    if (retreats(parsed.setup(), loaded)) return llvm::Error::success();
    for (const EmittedKernel& hidden : hiddenKernelsOf(trials, code.kernels))
      addKernel(hidden, normalizer, loaded);

    llvm::Expected<HostReading> host = readHost(trials, units, code.kernels, aids_, servesProofs_);
    if (!host) return host.takeError();
    loaded.unit.host = std::move(host->model);
    loaded.unit.strictHost = std::move(host->strict);
    addDroppedLaunches(host->droppedLaunches, loaded);
    for (LostLaunch& lost : host->lostLaunches)
      loaded.lowered[lost.kernel].gaps.push_back(std::move(lost.gap));
    loaded.unseenFunctions = code.unseenFunctions;
    loaded.unit.source = indexSource(parsed);
    loaded.unit.source.syntax = lazySyntaxOf(parsed);
    describeTarget(parsed.setup(), loaded.unit);

    loaded.remarks = remarks_;
    const bool hasSkipped =
        llvm::any_of(code.kernels, [](const EmittedKernel& kernel) { return !kernel.function; });
    if (loaded.compileErrors != 0 && !hasSkipped)
      loaded.remarks.push_back(remarkOnErrors(parsed, loaded.compileErrors, host->droppedLaunches));
    use_(loaded);
    return llvm::Error::success();
  }

  bool triesMacros(BranchTrials& trials, const KernelCode& code) {
    if (std::exchange(areMacrosSettled_, true)) return false;
    const std::vector<std::string> macros = macrosShowingKernels(trials, code.kernels);
    if (macros.empty()) return false;
    next_ = trials.unit().setup();
    for (const std::string& macro : macros)
      next_->flags.push_back("-D" + macro);
    remarks_.push_back(llvm::formatv("{0}: examined with -D{1}, without which it has no kernel", next_->file,
                                     llvm::join(macros, " -D")));
    return true;
  }

  bool triesArchitecture(const CompileSetup& setup, const KernelCode& code, ArchitectureBranches& branches) {
    if (std::exchange(isArchitectureSettled_, true)) return false;
    needed_ = std::max(setup.architecture, architectureNeededBy(code));
    const Architecture best = branches.bestFrom(needed_);
    if (best == setup.architecture) return false;
    next_ = setup;
    next_->architecture = best;
    if (best == needed_) return true;
    retreat_ = Retreat{needed_};
    for (const auto [index, kernel] : llvm::enumerate(code.kernels)) {
      if (kernel.function != nullptr) retreat_->examinable.insert(withoutPlaces(kernel.name));
      if (branches.ranAlternative(index)) retreat_->withAlternatives.insert(withoutPlaces(kernel.name));
    }
    return true;
  }

  bool retreats(const CompileSetup& setup, const LoadedUnit& loaded) {
    const std::optional<Retreat> retreat = std::exchange(retreat_, std::nullopt);
    if (!retreat) return false;
    for (const auto [kernel, lowered] : llvm::zip(loaded.unit.kernels, loaded.lowered)) {
      const bool hidesRaces = llvm::any_of(lowered.gaps, [](const Gap& gap) { return gap.maySynchronize; });
      if ((kernel.status == KernelStatus::Skipped && retreat->examinable.contains(kernel.name)) ||
          (hidesRaces && retreat->withAlternatives.contains(kernel.name))) {
        next_ = setup;
        next_->architecture = retreat->architecture;
        return true;
      }
    }
    return false;
  }

  void describeTarget(const CompileSetup& setup, Unit& unit) const {
    const Architecture& parsed = setup.architecture;
    const std::vector<Architecture>& compiled = setup.targets.architectures;
    unit.architecture = parsed.number;
    unit.isArchitectureSpecific = parsed.features == Architecture::Features::Specific;
    unit.oldestArchitecture = (compiled.empty() ? std::min(parsed, needed_) : compiled.front()).number;
    unit.gpus = setup.targets.gpus;
    // The source itself has asked for it, beyond what the build names.
    if (compiled.empty() ? parsed == needed_ : parsed > compiled.back()) unit.gpus = {parsed.number};
    unit.runtimeVersion = setup.toolkit ? setup.toolkit->version : 0;
  }

  llvm::function_ref<void(LoadedUnit&)> use_;
  const ParseAids& aids_;
  const bool servesProofs_;
  std::optional<CompileSetup> next_;
  bool areMacrosSettled_ = false;
  bool isArchitectureSettled_;
  Architecture needed_;
  std::optional<Retreat> retreat_;
  std::vector<std::string> remarks_;
};

} // namespace

llvm::Error loadUnit(const CompileSetup& setup, llvm::function_ref<void(LoadedUnit&)> use,
                     const ParseAids& aids, bool servesProofs) {
  return Loader(setup, use, aids, servesProofs).run();
}

} // namespace cudalint
