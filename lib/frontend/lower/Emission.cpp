#include "frontend/lower/Emission.h"

#include "frontend/lower/WideCasts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint {
namespace {

clang::CodeGenOptions makeOptions(ParsedUnit& unit) {
  clang::CodeGenOptions options = unit.compiler().getCodeGenOpts();
  options.OptimizationLevel = 1;
  // Otherwise every loop is marked as `#pragma unroll 1` would mark it.
  options.UnrollLoops = true;
  options.setInlining(clang::CodeGenOptions::NormalInlining);
  options.RelaxedAliasing = true;
  options.DisableLifetimeMarkers = true;
  options.DiscardValueNames = false;
  options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  options.DebugColumnInfo = true;
  // Paths below any other directory would be made relative.
  options.DebugCompilationDir = "/";
  for (const std::string& opened : unit.openedNames())
    if (std::string path = unit.pathOf(opened); opened.starts_with('/') && path != opened)
      options.DebugPrefixMap.emplace_back(opened, std::move(path));
  return options;
}

void handOver(clang::CodeGenerator& generator, const clang::Decl& declaration) {
  auto* mutableDeclaration = const_cast<clang::Decl*>(&declaration);
  if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(mutableDeclaration)) {
    // A class with a key function gets its table only on request.
    if (record->hasDefinition() && record->isDynamicClass() && !record->isDependentContext())
      if (const auto* key = record->getASTContext().getCurrentKeyFunction(record); key && key->isDefined())
        generator.HandleVTable(record);
    return;
  }
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if ((function != nullptr && function->doesThisDeclarationHaveABody()) ||
      (variable != nullptr && variable->isFileVarDecl()))
    generator.HandleTopLevelDecl(clang::DeclGroupRef(mutableDeclaration));
}

clang::GlobalDecl globalOf(const clang::Decl& root) {
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&root)) return variable;
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&root))
    return {constructor, clang::Ctor_Complete};
  if (const auto* destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(&root))
    return {destructor, clang::Dtor_Complete};
  const auto* function = llvm::cast<clang::FunctionDecl>(&root);
  if (!function->hasAttr<clang::CUDAGlobalAttr>()) return function;
  return {function, clang::KernelReferenceKind::Kernel};
}

} // namespace

Emission emit(ParsedUnit& unit, llvm::LLVMContext& context, llvm::ArrayRef<const Reach*> kernels) {
  clang::CompilerInstance& compiler = unit.compiler();
  // The generator does nothing once its engine has seen an error, so it cannot share the parser's.
  clang::DiagnosticOptions diagnosticOptions;
  clang::TextDiagnosticBuffer messages;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions, &messages,
                                       /*ShouldOwnClient=*/false);
  diagnostics.setSourceManager(&compiler.getSourceManager());
  diagnostics.setIgnoreAllWarnings(true);
  diagnostics.SetArgToStringFn(&clang::FormatASTNodeDiagnosticArgument, &unit.context());
  const clang::CodeGenOptions options = makeOptions(unit);
  const auto generator = clang::CreateLLVMCodeGen(diagnostics, "kernels", compiler.getVirtualFileSystemPtr(),
                                                  compiler.getHeaderSearchOpts(),
                                                  compiler.getPreprocessorOpts(), options, context);
  // The generator would emit these unasked, errors and all.
  unit.context().CUDADeviceVarODRUsedByHost.clear();
  unit.context().CUDAExternalDeviceDeclODRUsedByHost.clear();
  generator->Initialize(unit.context());

  llvm::SetVector<const clang::Decl*> needed;
  for (const Reach* kernel : kernels)
    needed.insert_range(kernel->declarations);
  const WideCasts wideCasts(needed.getArrayRef(), unit.context());
  for (const clang::Decl* declaration : needed)
    handOver(*generator, *declaration);
  std::vector<std::string> symbols;
  for (const Reach* kernel : kernels) {
    const clang::GlobalDecl global = globalOf(*kernel->declarations.front());
    // Static and inline kernels are emitted only if something refers to them.
    generator->GetAddrOfGlobal(global, /*isForDefinition=*/false);
    symbols.push_back(generator->GetMangledName(global).str());
  }
  generator->HandleTranslationUnit(unit.context());

  if (messages.err_begin() != messages.err_end())
    return {.error = {.location = messages.err_begin()->first, .message = messages.err_begin()->second}};
  Emission emission{.module = generator->ReleaseModule()};
  for (const std::string& symbol : symbols) {
    llvm::Function* function = emission.module->getFunction(symbol);
    emission.functions.push_back(function != nullptr && !function->isDeclaration() ? function : nullptr);
  }
  return emission;
}

} // namespace cudalint
