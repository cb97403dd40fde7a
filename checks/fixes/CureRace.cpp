#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Loops.h"
#include "checks/support/Races.h"

namespace cudalint::fixes {
namespace {

constexpr unsigned kFirstWithDoubleAtomics = 60;

FixOffer spreadLoop(const SyntaxNode& target, const Kernel& kernel, const CheckContext& context) {
  const std::optional<CountedLoop> loop = asCountedLoop(outermostLoopAround(target));
  Patch patch;
  if (!loop || isCooperative(kernel, rootOf(target)) || !llvm::all_of(kernel.runs, isOneDimensional) ||
      !spreadOverGrid(*loop, patch))
    return std::nullopt;
  Audit audit(context);
  auditIndependentTurns(*loop, audit);
  audit.seesAllLaunches(rootOf(target));
  return audit.offer(patch, "make it a grid-stride loop");
}

/// What the statement adds to its target; empty if it does something else.
std::string addendOf(const SyntaxNode& update) {
  if (update.is(Syntax::Unary, "++")) return "1";
  if (!isAssignment(update)) return "";
  const SyntaxNode* addend = update.name == "+=" ? &update[1] : nullptr;
  if (const SyntaxNode& sum = bare(update[1]); update.name == "=" && sum.is(Syntax::Binary, "+")) {
    if (hasSameText(sum[0], update[0])) addend = &sum[1];
    if (hasSameText(sum[1], update[0])) addend = &sum[0];
  }
  const SyntaxNode* variable = baseVariableOf(update[0]);
  return addend && addend->isWritten && variable && !dependsOn(*addend, *variable) ? addend->text().str()
                                                                                   : "";
}

bool hasAtomicAdd(const SyntaxNode& target, unsigned architecture) {
  if (target.isInteger()) return target.bytes == 4 || target.type == "unsigned long long";
  return target.typeKind == TypeKind::Real && (target.bytes == 4 || architecture >= kFirstWithDoubleAtomics);
}

/// By its own indices, or in a helper by those of every call.
bool differsBetweenThreads(const SyntaxNode& code) {
  const auto usesIndex = [](const SyntaxNode* node) {
    return dependsOnBuiltin(*node, "threadIdx") || dependsOnBuiltin(*node, "blockIdx");
  };
  const auto passesIndex = [&](const SyntaxNode* call) {
    return call->is(Syntax::Call) && llvm::any_of(call->children, usesIndex);
  };
  const Nodes& calls = rootOf(code).uses;
  return usesIndex(&code) || (!calls.empty() && llvm::all_of(calls, passesIndex));
}

/// Whether threads meet at the target by design. In `v[i] += 1` they meet because `i` is wrong, and an atomic
/// would only hide that.
bool gathersContributions(const SyntaxNode& update) {
  const SyntaxNode& target = bare(update[0]);
  const auto foldsIndex = [&](const SyntaxNode& part) {
    return (part.is(Syntax::Subscript) && !isWithin(target, part) &&
            baseVariableOf(part) != baseVariableOf(target)) ||
           (part.is(Syntax::Binary) && llvm::is_contained({"/", "%", "&", ">>"}, part.name));
  };
  const auto isOtherIndex = [&](const SyntaxNode& part) {
    return part.is(Syntax::Builtin) && llvm::StringRef(part.name).contains("Idx") &&
           !dependsOnBuiltin(target, part.name);
  };
  const auto hasIndex = [&](NodeTest test) {
    return containsAny(target, [&](const SyntaxNode& part) {
      return part.is(Syntax::Subscript) && dependsOn(part[1], test);
    });
  };
  const auto isThread = [](const SyntaxNode& part) {
    return part.is(Syntax::Builtin) && part.name.starts_with("threadIdx");
  };
  return !hasIndex(isThread) || hasIndex(foldsIndex) || dependsOn(*update.children.back(), isOtherIndex);
}

FixOffer makeAtomic(const SyntaxNode& target, const CheckContext& context) {
  const SyntaxNode& update = statementOf(target);
  const std::string addend = addendOf(update);
  if (addend.empty() || &bare(update[0]) != &bare(target) ||
      !hasAtomicAdd(target, context.unit().oldestArchitecture))
    return std::nullopt;
  if (!gathersContributions(update)) return std::nullopt;
  // Threads that all run the same loop would add its total once each.
  const SyntaxNode* loop = outermostLoopAround(update);
  if (loop && !differsBetweenThreads(*loop)) return std::nullopt;
  const SyntaxNode& place = bare(target);
  const std::string address =
      place.is(Syntax::Unary, "*") ? bare(place[0]).text().str() : "&" + place.text().str();
  Audit audit(context);
  const Variation variation = variationOf(update);
  audit.require(variation.kind != Variation::Kind::Code, variation.cause);
  // The address is computed once where it was twice, and the sum is converted before it is added.
  audit.understandsParts(
      place, [](const SyntaxNode&) { return true; },
      [](const SyntaxNode& part) { return isEffectless(part); });
  audit.require(!place.isInteger() || update.children.back()->typeKind != TypeKind::Real,
                "an atomic would round the addend first");
  Patch patch;
  patch.replace(update, "atomicAdd(" + address + ", " + addend + ")");
  return audit.offer(patch, "use atomicAdd");
}

bool isUniformControl(const SyntaxNode& node, llvm::SmallPtrSetImpl<const SyntaxNode*>& seen);

/// Whether all that goes into it is known to be the same for the threads of a block.
bool isUniform(const SyntaxNode& code, llvm::SmallPtrSetImpl<const SyntaxNode*>& seen) {
  const auto isUniformAt = [&](const SyntaxNode& change) {
    return isUniform(change, seen) && !enclosing(change, [&](const SyntaxNode& each) {
             return (each.is(Syntax::If) || isLoop(each)) && !isUniformControl(each, seen);
           });
  };
  const auto isUniformVariable = [&](const SyntaxNode& variable) {
    if (!seen.insert(&variable).second) return true;
    const auto keepsIt = [&](const SyntaxNode* use) {
      return !mayModify(*use) || (isUpdate(*use->parent) && isUniformAt(*use->parent));
    };
    if (variable.isShared || !isUniform(variable, seen) || !llvm::all_of(variable.uses, keepsIt))
      return false;
    if (!variable.parent || !variable.parent->is(Syntax::Function)) return true;
    const size_t index = llvm::find(variable.parent->children, &variable) - variable.parent->children.begin();
    return llvm::all_of(variable.parent->uses, [&](const SyntaxNode* call) {
      return !call->is(Syntax::Call) || (index < call->children.size() && isUniform((*call)[index], seen));
    });
  };
  return !containsAny(code, [&](const SyntaxNode& part) {
    if (part.value) return false;
    if (part.is(Syntax::Builtin)) return part.name.starts_with("threadIdx");
    if (part.is(Syntax::Name))
      return part.declaration ? !isUniformVariable(*part.declaration) : !rootOf(part).isTemplate;
    return part.is(Syntax::Subscript) || part.is(Syntax::Unary, "*") ||
           !(isEffectless(part) || isUpdate(part));
  });
}

/// Whether the threads of a block take the same way through it, whatever its body does.
bool isUniformControl(const SyntaxNode& node, llvm::SmallPtrSetImpl<const SyntaxNode*>& seen) {
  if (node.is(Syntax::If)) return isUniform(node[0], seen);
  if (!isLoop(node)) return node.is(Syntax::Block) || node.is(Syntax::Function);
  return llvm::all_of(node.children,
                      [&](const SyntaxNode* part) { return isStatement(*part) || isUniform(*part, seen); });
}

bool isReachedByAll(const SyntaxNode& statement) {
  const auto isDivergent = [](const SyntaxNode& node) {
    return enclosing(node, [](const SyntaxNode& each) {
             llvm::SmallPtrSet<const SyntaxNode*, 16> seen;
             return !isUniformControl(each, seen);
           }) != nullptr;
  };
  const auto skipsIt = [&](const SyntaxNode& node) {
    if (!node.is(Syntax::Jump) || !isDivergent(node)) return false;
    const bool leavesKernel = node.name == "return" || node.name == "goto";
    const SyntaxNode* loop = leavesKernel ? outermostLoopAround(node) : enclosing(node, isLoop);
    return (leavesKernel && node.begin < statement.end) || (loop && isWithin(statement, *loop));
  };
  return !isDivergent(statement) && !containsAny(rootOf(statement), skipsIt);
}

/// As late as there are accesses before `second`, so that one barrier also serves the arrays beside this one.
const SyntaxNode* statementBeforeBarrier(const SyntaxNode& first, const SyntaxNode& second) {
  const Nodes& statements = first.parent->children;
  if (first.begin > second.begin) return enclosing(first, isLoop) ? statements.back() : nullptr;
  const SyntaxNode* last = &first;
  for (const SyntaxNode* each : statements)
    if (each->begin > first.begin && each->begin < second.begin &&
        containsAny(*each, [](const SyntaxNode& part) { return part.is(Syntax::Subscript); }))
      last = each;
  return last;
}

/// In a helper, every call that leads there must be uniform too.
void auditCallers(const SyntaxNode& function, Audit& audit, Nodes& seen) {
  if (llvm::is_contained(seen, &function)) return;
  seen.push_back(&function);
  if (!audit.seesWhole(function) || function.isKernel) return;
  const auto isUniformCall = [](const SyntaxNode& call) {
    const auto mayBeSkipped = [](const SyntaxNode& each) {
      return each.is(Syntax::Conditional) || each.is(Syntax::Binary, "&&") || each.is(Syntax::Binary, "||") ||
             each.is(Syntax::Lambda);
    };
    return call.is(Syntax::Call) && !enclosing(call, mayBeSkipped) && isReachedByAll(statementOf(call));
  };
  if (audit.understandsUses(function, isUniformCall))
    for (const SyntaxNode* call : function.uses)
      auditCallers(rootOf(*call), audit, seen);
}

FixOffer insertBarrier(const Site& first, const Site& second, const CheckContext& context) {
  const SyntaxTree& tree = context.unit().source.syntax();
  const auto [earlier, later] = siblingsHolding(pathTo(first.position, first.callers, tree),
                                                pathTo(second.position, second.callers, tree));
  const SyntaxNode* place = earlier != later ? statementBeforeBarrier(*earlier, *later) : nullptr;
  if (!place) return std::nullopt;
  Audit audit(context);
  audit.require(isReachedByAll(*place), "not every thread of the block may get to " + placeOf(*place));
  Nodes seen;
  auditCallers(rootOf(*place), audit, seen);
  Patch patch;
  patch.surround(*place, "", "__syncthreads();");
  return audit.offer(patch, "insert a barrier");
}

} // namespace

FixOffer cureRace(const CheckContext& context, const Kernel& kernel, const Run& run, const Race& race) {
  const Access& first = kernel.accesses[race.first.access];
  const Access& second = kernel.accesses[race.second.access];
  const Access& writer = second.op == AccessOp::Load ? first : second;
  const SyntaxNode* target = syntaxOf(writer, kernel, context);
  if (!target || isAsync(race, kernel) || race.lacksFence() || race.kind == Race::Kind::NarrowScope ||
      race.kind == Race::Kind::OutlivesBlock)
    return std::nullopt;
  FixOffer spread;
  if (writer.walks && writer.blockAxes == 0 && writer.site.callers.empty() &&
      run.arrays[race.array].space == MemorySpace::Global)
    spread = spreadLoop(*target, kernel, context);
  if (spread.fix) return spread;
  if (first.site.position.line == second.site.position.line) {
    FixOffer atomic = makeAtomic(*target, context);
    return atomic.fix || !spread.isRuledOut ? atomic : spread;
  }
  const auto spansBlocks = [&](const Race& each) {
    return each.array == race.array && each.first.thread.block != each.second.thread.block;
  };
  if (llvm::any_of(run.faults.races, spansBlocks)) return std::nullopt;
  return insertBarrier(first.site, second.site, context);
}

} // namespace cudalint::fixes
