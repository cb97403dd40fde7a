#include "frontend/lower/DeviceLink.h"

#include "frontend/lower/Emission.h"

#include <clang/AST/Attr.h>
#include <llvm/Linker/Linker.h>

namespace cudalint {
namespace {

bool isLacking(const llvm::Module& module, const clang::ValueDecl& definition) {
  if (!definition.hasAttr<clang::CUDADeviceAttr>() && !definition.hasAttr<clang::CUDAConstantAttr>())
    return false;
  const llvm::GlobalValue* value = module.getNamedValue(symbolOf(definition));
  return value != nullptr && value->isDeclaration();
}

/// False if the companion has nothing new to give.
bool linkFrom(ParsedUnit& companion, const LinkedUnits& units, llvm::Module& module,
              llvm::DenseSet<const clang::Decl*>& tried) {
  Dependencies dependencies(companion);
  std::vector<Reach> reaches;
  for (const clang::ValueDecl* definition : units.exportsOf(companion))
    if (isLacking(module, *definition) && tried.insert(definition).second)
      if (Reach reach = dependencies.reachOf(*definition); !reach.error) reaches.push_back(std::move(reach));
  if (reaches.empty()) return false;
  Emission emission = emit(companion, module.getContext(),
                           llvm::to_vector_of<const Reach*>(llvm::make_pointer_range(reaches)));
  if (!emission.module) return false;
  // Flags that differ between two builds would be a fatal error, and the analysis reads none.
  if (llvm::NamedMDNode* flags = emission.module->getModuleFlagsMetadata())
    emission.module->eraseNamedMetadata(flags);
  return !llvm::Linker::linkModules(module, std::move(emission.module), llvm::Linker::LinkOnlyNeeded);
}

} // namespace

void linkDeviceCode(llvm::Module& module, const LinkedUnits& units) {
  llvm::DenseSet<const clang::Decl*> tried;
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (ParsedUnit* companion : units.all().drop_front())
      hasGrown |= linkFrom(*companion, units, module, tried);
}

} // namespace cudalint
