#include "frontend/host/EvaluateHost.h"

#include "frontend/host/Interpreter.h"

namespace cudalint {
namespace {

constexpr unsigned kStepsPerEntry = 400'000;

bool takesWideSize(const clang::FunctionDecl& function) {
  return llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl* parameter) {
    const clang::QualType type = parameter->getType();
    return type->isIntegerType() && function.getASTContext().getIntWidth(type) == 64;
  });
}

} // namespace

Interpreter::Interpreter(HostProgram& program, EntryMode mode)
    : program_(program), unit_(program.unit), context_(program.unit.context()), mode_(mode),
      store_(context_, program.model), stepLimit_(kStepsPerEntry) {}

void Interpreter::run(const clang::FunctionDecl& entry) {
  startsAtMain_ = entry.isMain();
  llvm::SmallVector<Value> arguments;
  for (const clang::ParmVarDecl* parameter : entry.parameters())
    arguments.push_back(store_.unknown(parameter->getType(), parameter->getNameAsString(),
                                       startsAtMain_ ? SymbolOrigin::Input : SymbolOrigin::Parameter));
  invoke(entry, {}, store_.unknown(context_.VoidPtrTy, "this"), arguments);
  trace_.isUncertain |= steps_ >= stepLimit_;
  if (mode_ == EntryMode::Root) program_.model.traces.push_back(std::move(trace_));
}

HostModel evaluateHost(ParsedUnit& unit, llvm::ArrayRef<EmittedKernel> kernels) {
  HostProgram program{.unit = unit, .graph = CallGraph(unit)};
  for (const auto [index, kernel] : llvm::enumerate(kernels))
    if (kernel.declaration) program.kernelIndices[kernel.declaration->getCanonicalDecl()] = index;

  for (const auto& [function, node] : program.graph.nodes())
    if (node.usesGpu && !node.isReferenced) Interpreter(program, EntryMode::Root).run(*function);
  // Callers come later in a file than what they call, and know more.
  for (const auto& [function, node] : llvm::reverse(program.graph.nodes()))
    if (!llvm::all_of(node.launches,
                      [&](const clang::CallExpr* launch) { return program.hasReached(launch); }))
      Interpreter(program, EntryMode::Unreached).run(*function);
  for (const auto& [function, node] : program.graph.nodes())
    if (node.isReferenced && !node.launches.empty() && takesWideSize(*function))
      Interpreter(program, EntryMode::ByTypes).run(*function);
  // Another entry point, or code that was not reached, may have raised a kernel's limit beforehand.
  const bool mayRaiseAny = program.attributesUnknownKernel ||
                           (program.graph.setsAttributes() && program.attributedKernels.empty());
  for (Launch& launch : program.model.launches)
    if (!launch.sharedBytesAllowed && (mayRaiseAny || program.attributedKernels.contains(launch.kernel)))
      launch.sharedBytesAllowed = Term::constant(INT32_MAX, 32);
  return std::move(program.model);
}

} // namespace cudalint
