#include "checks/fixes/support/SharedBudget.h"

#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

constexpr uint64_t kWidestAccess = 16;

bool isParsed(const SyntaxNode& use) { return !use.is(Syntax::Unparsed); }

/// Another instantiation could come from any use of the template, or of a template that uses it.
void auditInstantiations(const SyntaxNode& function, Audit& audit) {
  llvm::SetVector<const SyntaxNode*> templates;
  templates.insert(&function);
  for (size_t next = 0; next < templates.size() && audit.understandsUses(*templates[next], isParsed); ++next)
    for (const SyntaxNode* use : templates[next]->uses) {
      const SyntaxNode& user = rootOf(*use);
      if (user.isTemplate) templates.insert(&user);
      const Variation variation =
          use->is(Syntax::Launch) ? variationOf(*use->file, use->begin, (*use)[0].begin) : variationOf(*use);
      if (variation) audit.doubt(variation.cause + ", and with it the shared memory");
      if (user.isTemplate && user.instances.empty())
        audit.doubt("'" + user.name + "' could instantiate it with other sizes");
    }
}

/// What an includer defines for a header, another includer may define otherwise.
void relyOnIncluder(const SyntaxNode& declaration, Audit& audit) {
  const SyntaxFile& file = *declaration.file;
  for (const llvm::StringRef token : file.tokensIn(declaration.begin, declaration.end))
    for (const NameDefinition* definition : file.tree->definitionsBehind(token, /*onlyMacros=*/false))
      if (definition->file && definition->file->isMain && !file.isMain)
        audit.reliesOn(definition->file->text.substr(definition->offset).take_while([](char each) {
          return llvm::isAlnum(each) || each == '_';
        }));
}

void auditOtherBuilds(const SyntaxNode& function, const CheckContext& context, Audit& audit) {
  bool hasOtherCode = false;
  reaches(function, [&](const SyntaxNode& node) {
    const SyntaxNode& named = node.is(Syntax::Name) && node.declaration ? *node.declaration : node;
    if (named.isShared && named.file) {
      if (const Variation variation = variationOf(named))
        audit.doubt(variation.cause + ", and with it the shared memory");
      relyOnIncluder(named, audit);
    }
    if (node.is(Syntax::Function))
      hasOtherCode |= variationOf(node).kind == Variation::Kind::Code || isOptionalAt(node, function);
    return false;
  });
  if (!hasOtherCode) return;
  const SyntaxTree& tree = context.unit().source.syntax();
  const auto isInMacro = [](const auto& entry) {
    return llvm::any_of(entry.second, [](const NameDefinition& each) {
      return each.isMacro && llvm::is_contained(each.tokens, "__shared__");
    });
  };
  if (llvm::any_of(tree.definitions, isInMacro))
    audit.doubt("a macro may declare more shared memory in another build");
  for (const SyntaxFile& file : tree.files)
    for (const llvm::StringRef token : file.tokens) {
      if (token != "__shared__") continue;
      const size_t offset = file.offsetOf(token);
      const SyntaxNode* node = tree.nodeAt(file.positionAt(offset));
      const SyntaxNode* owner = node ? &rootOf(*node) : nullptr;
      if (owner && owner != &function && owner->isKernel) continue;
      const auto namesOwner = [&](const SyntaxNode& each) {
        return owner && (&each == owner || each.declaration == owner);
      };
      if (NameDefinition{&file, offset}.isOptionalAt(*function.file, function.begin) ||
          !reaches(function, namesOwner))
        return audit.doubt("another build may also use the shared memory at " + file.placeName(offset));
    }
}

void auditLaunches(const SyntaxNode& function, const CheckContext& context, Audit& audit) {
  audit.reliesOn(function.name);
  const auto isDynamic = [](const SyntaxNode& node) {
    const SyntaxNode& named = node.is(Syntax::Name) && node.declaration ? *node.declaration : node;
    return named.isShared && spells(named, "extern");
  };
  if (reaches(function, isDynamic)) {
    audit.seesAllLaunches(function);
    audit.require(!function.uses.empty(), "no launch shows how much dynamic shared memory it takes");
  }
  llvm::SmallPtrSet<const SyntaxNode*, 8> followed;
  for (const Kernel* kernel : kernelsOf(function, context))
    for (const Launch* launch : launchesOf(*kernel, context))
      followed.insert(syntaxOf(launch, context));
  // A cooperative launch fails if fewer blocks fit on the GPU.
  const auto mayBeCooperative = [&] {
    return llvm::any_of(std::array{"cudaLaunchCooperative", "cudaLaunchAttributeCooperative", "cuLaunch"},
                        [&](const char* prefix) { return spellsAnywhere(*function.file->tree, prefix); });
  };
  for (const SyntaxNode* use : function.uses) {
    if (isKernelQuery(*use)) continue;
    const bool isFollowed = isLaunch(*use)
                                ? followed.contains(use)
                                : use->is(Syntax::Name) && !followed.empty() && !mayBeCooperative();
    if (!isFollowed) audit.doubt(placeOf(*use) + " may launch '" + function.name + "' in another way");
    if (!isLaunch(*use)) continue;
    for (const LaunchPart part : {LaunchPart::Block, LaunchPart::SharedBytes})
      if (const Variation variation = variationBehind(partOf(*use, part)))
        audit.doubt(variation.cause + ", and with it the launch");
  }
}

/// An array that is read in wider pieces than its type promises is aligned by luck.
bool hasWideSharedAccess(const Kernel& kernel, const Run& run) {
  return run.costs && llvm::any_of(llvm::zip(kernel.accesses, run.costs->accesses), [&](const auto& pair) {
           const Array& array = run.arrays[std::get<1>(pair).array];
           return array.space == MemorySpace::Shared && std::get<0>(pair).bytes > array.elementBytes;
         });
}

} // namespace

Nodes kernelsHolding(const SyntaxNode& variable, Audit& audit) {
  llvm::SetVector<const SyntaxNode*> holders;
  holders.insert(&rootOf(variable));
  Nodes kernels;
  for (size_t next = 0; next < holders.size(); ++next) {
    const SyntaxNode& holder = *holders[next];
    if (holder.isKernel) {
      kernels.push_back(&holder);
      continue;
    }
    audit.understandsUses(holder, isParsed);
    if (holder.isTemplate) auditInstantiations(holder, audit);
    for (const SyntaxNode* use : holder.uses)
      holders.insert(&rootOf(*use));
  }
  return kernels;
}

void auditRoomToGrow(const SyntaxNode& function, llvm::function_ref<uint64_t(const Kernel&)> growthIn,
                     const CheckContext& context, Audit& audit) {
  const std::vector<const Kernel*> kernels = kernelsOf(function, context);
  audit.require(!kernels.empty(), "'" + function.name + "' was not examined");
  for (const Kernel* kernel : kernels) {
    const uint64_t growth = growthIn(*kernel);
    const uint64_t bytes = kernel->staticSharedBytes + llvm::alignTo(growth, kWidestAccess);
    const std::string tooLarge = "'" + kernel->name + "' has no room for more shared memory";
    audit.require(kernel->status != KernelStatus::Skipped, "'" + kernel->name + "' was not examined");
    audit.require(bytes <= context.limits().sharedBytesPerBlock, tooLarge);
    if (!kernel->assumedArguments.empty())
      audit.doubt("the template is never instantiated, so its sizes are open");
    for (const Launch* launch : launchesOf(*kernel, context)) {
      const std::optional<uint64_t> dynamic = launch->sharedBytes ? launch->sharedBytes.value() : 0;
      audit.require(dynamic.value_or(0) + bytes <= context.limits().sharedBytesPerBlock &&
                        !launch->sharedBytesAllowed,
                    tooLarge);
      if (!dynamic)
        audit.doubt("the dynamic shared memory of '" + kernel->name + "' may take all the room that is left");
    }
    for (const Run& run : kernel->runs) {
      audit.require(run.origins.sharedBytes == SizeOrigin::Chosen ||
                        bytes + run.sharedBytes <= context.limits().sharedBytesPerBlock,
                    tooLarge);
      if (growth % kWidestAccess != 0 && hasWideSharedAccess(*kernel, run))
        audit.doubt("it could misalign the shared array that follows");
    }
  }
  if (function.isTemplate) auditInstantiations(function, audit);
  auditLaunches(function, context, audit);
  auditOtherBuilds(function, context, audit);
}

} // namespace cudalint
