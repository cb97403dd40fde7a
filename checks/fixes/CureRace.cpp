#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Loops.h"

namespace cudalint::fixes {
namespace {

constexpr unsigned kFirstWithDoubleAtomics = 60;

std::optional<Fix> spreadLoop(const SyntaxNode& target, const Kernel& kernel) {
  const std::optional<CountedLoop> loop = asCountedLoop(outermostLoopAround(target));
  Patch patch;
  if (!loop || isCooperative(kernel) || !llvm::all_of(kernel.runs, isOneDimensional) ||
      !spreadOverGrid(*loop, patch))
    return std::nullopt;
  return patch.unsafeFix("make it a grid-stride loop");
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

std::optional<Fix> makeAtomic(const SyntaxNode& target, unsigned architecture) {
  const SyntaxNode& update = statementOf(target);
  const std::string addend = addendOf(update);
  if (addend.empty() || &bare(update[0]) != &bare(target) || !hasAtomicAdd(target, architecture))
    return std::nullopt;
  if (!gathersContributions(update)) return std::nullopt;
  // Threads that all run the same loop would add its total once each.
  const SyntaxNode* loop = outermostLoopAround(update);
  if (loop && !differsBetweenThreads(*loop)) return std::nullopt;
  const SyntaxNode& place = bare(target);
  const std::string address =
      place.is(Syntax::Unary, "*") ? bare(place[0]).text().str() : "&" + place.text().str();
  Patch patch;
  patch.replace(update, "atomicAdd(" + address + ", " + addend + ")");
  return patch.unsafeFix("use atomicAdd");
}

bool variesInBlock(const SyntaxNode& condition) {
  return dependsOn(condition, [](const SyntaxNode& part) {
    return part.is(Syntax::Subscript) || (part.is(Syntax::Builtin) && part.name.starts_with("threadIdx"));
  });
}

/// Whether the threads of a block take the same way through it, whatever its body does.
bool isUniformControl(const SyntaxNode& node) {
  if (node.is(Syntax::If)) return !variesInBlock(node[0]);
  if (!isLoop(node)) return node.is(Syntax::Block) || node.is(Syntax::Function);
  return llvm::none_of(node.children, [&](const SyntaxNode* part) {
    const bool isBody = part->is(Syntax::Block) || (node.is(Syntax::For) && part == &node[3]);
    return !isBody && variesInBlock(*part);
  });
}

bool isReachedByAll(const SyntaxNode& statement) {
  const auto isDivergent = [](const SyntaxNode& node) {
    return enclosing(node, [](const SyntaxNode& each) { return !isUniformControl(each); }) != nullptr;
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

std::optional<Fix> insertBarrier(const Site& first, const Site& second, const SyntaxTree& tree) {
  const auto [earlier, later] = siblingsHolding(pathTo(first.position, first.callers, tree),
                                                pathTo(second.position, second.callers, tree));
  const SyntaxNode* place = earlier != later ? statementBeforeBarrier(*earlier, *later) : nullptr;
  if (!place || !isReachedByAll(*place)) return std::nullopt;
  // In a helper, every call of it must be uniform too.
  for (const SyntaxNode* call : rootOf(*place).uses)
    if (call->is(Syntax::Call) && !isReachedByAll(statementOf(*call))) return std::nullopt;
  Patch patch;
  patch.surround(*place, "", "__syncthreads();");
  return patch.unsafeFix("insert a barrier");
}

} // namespace

std::optional<Fix> cureRace(const CheckContext& context, const Kernel& kernel, const Run& run,
                            const Race& race) {
  const Access& first = kernel.accesses[race.first.access];
  const Access& second = kernel.accesses[race.second.access];
  const Access& writer = second.op == AccessOp::Load ? first : second;
  const SyntaxNode* target = syntaxOf(writer, kernel, context);
  if (!target || race.kind == Race::Kind::Unfenced) return std::nullopt;
  if (writer.walks && writer.blockAxes == 0 && writer.site.callers.empty() &&
      run.arrays[race.array].space == MemorySpace::Global)
    if (std::optional<Fix> fix = spreadLoop(*target, kernel)) return fix;
  if (first.site.position.line == second.site.position.line)
    return makeAtomic(*target, context.unit().architecture);
  const auto spansBlocks = [&](const Race& each) {
    return each.array == race.array && each.first.thread.block != each.second.thread.block;
  };
  if (llvm::any_of(run.faults.races, spansBlocks)) return std::nullopt;
  return insertBarrier(first.site, second.site, context.unit().source.syntax());
}

} // namespace cudalint::fixes
