#include "frontend/host/models/Launches.h"

#include "frontend/host/Layout.h"
#include "frontend/host/models/LaunchFacts.h"
#include "frontend/index/Spelling.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {

void LaunchRecorder::allowSharedBytes(const clang::FunctionDecl& kernel, const Term& bytes) {
  sharedBytesAllowed_[kernel.getCanonicalDecl()] = bytes;
}

void LaunchRecorder::keepingOnlyNew(llvm::function_ref<void()> run) {
  const llvm::SaveAndRestore onlyNew(keepsOnlyNew_, true);
  run();
}

bool LaunchRecorder::isWanted(const clang::CallExpr& site, unsigned kernel) {
  if (mode_ == EntryMode::ByTypes) return true;
  const bool isNew = program_.reachedLaunches[&site].insert(kernel).second;
  return isNew || (!keepsOnlyNew_ && mode_ == EntryMode::Root);
}

void LaunchRecorder::addArgument(Launch& launch, unsigned parameter, unsigned offset, const Value& value) {
  for (const Value::Member& member : value.members)
    addArgument(launch, parameter, member.offset, member.value);
  const Term isPresent =
      value.isAddress() && !value.isPresent ? machine_.arithmetic.knownTruthOf(value) : value.isPresent;
  if (isPresent && !mayBothHold(isPresent, launch.facts))
    launch.arguments.push_back({.parameter = parameter, .offset = offset});
  else if (value.kind == Value::Kind::Pointer)
    launch.arguments.push_back({.parameter = parameter,
                                .offset = offset,
                                .pointer = machine_.store.publish(value),
                                .isKnownNonNull = isPresent && followFrom(isPresent, launch.facts)});
  else if (value.term)
    launch.arguments.push_back({parameter, offset, value.term, value.kind == Value::Kind::Real});
}

Launch LaunchRecorder::describe(const KernelCall& call, const clang::FunctionDecl& kernel, unsigned index,
                                llvm::ArrayRef<Term> facts, llvm::ArrayRef<Value> arguments) {
  const auto termOf = [&](const Value& value, const std::string& name) {
    return value.isInteger() ? value.term : machine_.store.newSymbol(name, 32, SymbolOrigin::Opaque);
  };
  Launch launch{.kernel = index,
                .range = rangeOf(call.site.getSourceRange(), machine_.units.of(call.site)),
                .callers = machine_.stack.callers(machine_.units),
                .functions = machine_.stack.functionNames(),
                .mayBeCooperative = call.mayBeCooperative,
                .sharedBytes = termOf(call.sharedBytes, "shared bytes"),
                .facts = events_.factsToKeep(facts),
                .isUncertain = machine_.path.isUncertain() || mode_ == EntryMode::Unreached,
                .goesByTypes = mode_ == EntryMode::ByTypes};
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    launch.grid[axis] = termOf(call.grid.memberAt(4 * axis), std::string("gridDim.") + axisName(axis));
    launch.block[axis] = termOf(call.block.memberAt(4 * axis), std::string("blockDim.") + axisName(axis));
    if (!call.cluster.members.empty())
      launch.cluster[axis] =
          termOf(call.cluster.memberAt(4 * axis), std::string("clusterDim.") + axisName(axis));
  }
  if (const auto allowed = sharedBytesAllowed_.find(kernel.getCanonicalDecl());
      allowed != sharedBytesAllowed_.end())
    launch.sharedBytesAllowed = allowed->second;
  for (const auto [parameter, argument] : llvm::enumerate(arguments))
    addArgument(launch, parameter, 0, argument);
  return launch;
}

bool LaunchRecorder::record(const KernelCall& call, Launch& launch) {
  std::vector<Term> allFacts = launch.facts;
  if (trimFacts(launch, program_.model.buffers)) {
    // Without its conditions, a loop's later turn says no more than its first.
    const bool isRepeated = !trimmed_.emplace(launch.kernel, launch.range.begin, launch.callers).second;
    if (isRepeated && !program_.model.isStrict && !machine_.stack.turns.empty()) return false;
  }

  HostEvent& event = events_.record(EventKind::Launch, call.site);
  event.launch = program_.model.launches.size();
  events_.putInStream(event, call.stream, call.streamOperand);
  for (const ArgumentField& field : launch.arguments)
    if (const Value texture = events_.textureOf(field.value); texture.isAddress())
      event.textures.push_back(*machine_.store.publish(texture).buffer);
  event.facts = std::move(allFacts);
  program_.model.launches.push_back(std::move(launch));
  contents_.describeLastLaunch();
  return true;
}

void LaunchRecorder::applyWrites(const clang::FunctionDecl& kernel, llvm::ArrayRef<Value> arguments) {
  llvm::SmallVector<Value> writable;
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), arguments)) {
    for (const ScalarMember& scalar : scalarsOf(parameter->getType(), machine_.context)) {
      const clang::QualType pointee = scalar.type->getPointeeType();
      if (pointee.isNull() || pointee.isConstQualified()) continue;
      const Value& pointer =
          writable.emplace_back(argument.members.empty() ? argument : argument.memberAt(scalar.offset));
      // The host may go on to test a flag or a count. A struct is taken to keep its sizes and pointers.
      const BufferKind kind = machine_.memory.objectAt(pointer).buffer.kind;
      if (pointee->isArithmeticType() && (kind == BufferKind::Managed || kind == BufferKind::Pinned))
        machine_.memory.forget(pointer);
    }
  }
  contents_.afterLaunch(writable);
  if (!program_.model.isStrict) return;
  for (const Value& argument : arguments)
    machine_.store.forgetReached(machine_.path.state(), argument);
  machine_.store.forgetIf(machine_.path.state(), [](const Object& object) {
    return object.buffer.kind == BufferKind::Managed || object.buffer.kind == BufferKind::Pinned;
  });
}

void LaunchRecorder::launch(const KernelCall& call, ArgumentSource argumentFor) {
  const bool knowsCaller = mode_ == EntryMode::Root ||
                           (mode_ == EntryMode::Unreached && !program_.reachedLaunches.contains(&call.site));
  if (call.kernel.functions.empty()) {
    if (knowsCaller) program_.unresolvedLaunches.insert(&call.site);
    contents_.revokeAll();
  }
  bool isRecorded = false;
  llvm::SmallVector<std::pair<const clang::FunctionDecl*, std::vector<Value>>, 1> candidates;
  for (const FunctionChoice& choice : call.kernel.functions) {
    State chosen{.facts = machine_.path.state().facts};
    chosen.assume(choice.condition);
    if (!chosen.isLive) continue;
    auto& [kernel, arguments] = candidates.emplace_back(choice.function, std::vector<Value>());
    for (const clang::ParmVarDecl* parameter : kernel->parameters())
      arguments.push_back(argumentFor(*parameter));
    const std::optional<unsigned> index = program_.indexOf(*kernel);
    if (!index) continue;
    Launch launch = describe(call, *kernel, *index, chosen.facts, arguments);
    isRecorded |= isWanted(call.site, *index) && record(call, launch);
  }
  for (const auto& [kernel, arguments] : candidates)
    applyWrites(*kernel, arguments);
  if (isRecorded) return;
  if (candidates.empty()) return events_.recordUnseen(EventKind::LostCode);
  for (const auto& [kernel, arguments] : candidates)
    for (const Value& argument : arguments)
      events_.recordAccess(EventKind::Escape, argument, call.site);
  events_.recordUnseen(EventKind::UnknownCall);
}

} // namespace cudalint
