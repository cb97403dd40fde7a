#include "frontend/LoadUnit.h"

#include "frontend/host/EvaluateHost.h"
#include "frontend/host/Layout.h"
#include "frontend/index/BuildSyntax.h"
#include "frontend/index/IndexSource.h"
#include "frontend/normalize/Normalizer.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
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

void addKernel(const EmittedKernel& emitted, Normalizer& normalizer, LoadedUnit& loaded) {
  Kernel& kernel = loaded.unit.kernels.emplace_back(Kernel{.name = withoutPlaces(emitted.name),
                                                           .range = emitted.range,
                                                           .status = KernelStatus::Skipped,
                                                           .reason = emitted.obstacle,
                                                           .cure = emitted.cure,
                                                           .obstaclePosition = emitted.obstaclePosition,
                                                           .assumedArguments = emitted.assumedArguments});
  LoweredKernel& lowered = loaded.lowered.emplace_back();
  if (!emitted.function) return;
  llvm::Expected<LoweredKernel> normalized = normalizer.normalize(*emitted.function);
  if (!normalized) {
    kernel.reason = llvm::toString(normalized.takeError());
    kernel.cure = "split the kernel, or the helpers that it calls many times over";
    return;
  }
  lowered = std::move(*normalized);
  nameSlots(lowered.slots, *emitted.declaration);
  kernel.status = KernelStatus::Analyzed;
}

std::string remarkOnErrors(const CompileSetup& setup, ParsedUnit& unit, size_t errors) {
  const CompileError& first = unit.errors().front();
  const Position place = unit.positionOf(first.location);
  return llvm::formatv("{0}: {1} compile error{2} that no kernel depends on; the first is at {3}:{4}: {5}",
                       setup.file, errors, errors == 1 ? "" : "s", place.file, place.line, first.message);
}

} // namespace

llvm::Error loadUnit(const CompileSetup& setup, llvm::function_ref<void(LoadedUnit&)> use,
                     const ParseAids& aids) {
  const auto load = [&](ParsedUnit& parsed) {
    LoadedUnit loaded;
    loaded.unit.architecture = setup.architecture;
    loaded.unit.runtimeVersion = setup.toolkit ? setup.toolkit->version : 0;
    const size_t errors = parsed.errors().size();
    loaded.compileErrors = errors;
    loaded.sourceFiles = parsed.userFiles();

    llvm::LLVMContext context;
    const KernelCode code = emitKernels(parsed, context);
    loaded.unseenFunctions = code.unseenFunctions;
    loaded.unit.host = evaluateHost(parsed, code.kernels);
    loaded.unit.source = indexSource(parsed);
    loaded.unit.source.syntax = lazySyntaxOf(parsed);
    Normalizer normalizer([&](llvm::StringRef path) { return parsed.isUserFile(path); });
    for (const EmittedKernel& emitted : code.kernels)
      addKernel(emitted, normalizer, loaded);

    const bool hasSkipped =
        llvm::any_of(code.kernels, [](const EmittedKernel& kernel) { return !kernel.function; });
    if (errors != 0 && !hasSkipped) loaded.remarks.push_back(remarkOnErrors(setup, parsed, errors));
    use(loaded);
  };
  return parseUnit(setup, load, aids);
}

} // namespace cudalint
