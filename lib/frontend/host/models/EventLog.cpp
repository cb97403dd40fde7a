#include "frontend/host/models/EventLog.h"

#include "frontend/index/Spelling.h"

#include <clang/AST/ASTLambda.h>

namespace cudalint {
namespace {

constexpr size_t kMostEvents = 40'000;
constexpr size_t kMostFacts = 256;

/// The runtime's macros spell its own streams as small numbers.
constexpr uint64_t kPerThreadStream = 2;

std::optional<uint64_t> literalIn(const clang::Expr* operand) {
  if (const auto* omitted = llvm::dyn_cast_or_null<clang::CXXDefaultArgExpr>(operand))
    operand = omitted->getExpr();
  if (!operand) return std::nullopt;
  operand = operand->IgnoreParenCasts();
  if (llvm::isa<clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(operand)) return 0;
  const auto* literal = llvm::dyn_cast<clang::IntegerLiteral>(operand);
  return literal ? std::optional(literal->getValue().getLimitedValue()) : std::nullopt;
}

bool isClass(const clang::CXXRecordDecl* record, llvm::StringRef name) {
  return record && record->getIdentifier() && record->getQualifiedNameAsString() == name;
}

} // namespace

std::vector<Term> EventLog::factsToKeep(llvm::ArrayRef<Term> facts) {
  if (facts.size() <= kMostFacts) return facts;
  machine_.path.markUncertain();
  std::vector<Term> kept = facts.take_front(kMostFacts / 2);
  llvm::append_range(kept, facts.take_back(kMostFacts / 2));
  return kept;
}

void EventLog::recordUnseen(EventKind kind) {
  if (events_.empty() || events_.back().kind != kind) events_.push_back({.kind = kind});
}

HostEvent& EventLog::record(EventKind kind, const clang::Expr& site) {
  if (!llvm::is_contained({EventKind::HostRead, EventKind::HostWrite, EventKind::Escape}, kind)) {
    ++gpuEvents_;
    lastAccess_.clear();
  }
  if (events_.size() >= kMostEvents) machine_.path.stop(HostObstacle::EventLimit);
  HostEvent& event = events_.emplace_back();
  event.kind = kind;
  event.callers = machine_.stack.callers(machine_.units);
  ParsedUnit& unit = machine_.units.of(site);
  // What a library does to a buffer is told at the user's call.
  const bool isOwn = unit.isUserCode(site.getBeginLoc()) || event.callers.empty();
  event.range = isOwn ? rangeOf(site.getSourceRange(), unit) : Range::at(event.callers.front());
  event.facts = factsToKeep(machine_.path.state().facts);
  event.loops = machine_.stack.turns;
  return event;
}

HostEvent& EventLog::recordAllocation(const Value& allocation, const clang::Expr& site) {
  HostEvent& event = record(EventKind::Allocate, site);
  event.target = machine_.store.publish(allocation);
  const Value forerunner = std::exchange(lastAllocations_[{&site, event.callers}], allocation);
  if (const Object& object = machine_.memory.objectAt(forerunner); !object.buffer.isKept)
    event.looseForerunner = object.published;
  return event;
}

void EventLog::recordAccess(EventKind kind, const Value& address, const clang::Expr& site,
                            llvm::StringRef function) {
  if (!address.isAddress() || !machine_.memory.objectAt(address).isHeap) return;
  const std::tuple manner{kind, machine_.stack.turns.size(), function.empty()};
  const auto [last, isFirst] = lastAccess_.try_emplace(address.object, manner);
  if (!isFirst && std::exchange(last->second, manner) == manner) return;
  HostEvent& event = record(kind, site);
  event.target = machine_.store.publish(address);
  event.function = function;
}

Stream EventLog::streamOf(const Value& handle, const clang::Expr* operand) {
  if (const std::optional<uint64_t> number = literalIn(operand))
    return {number == kPerThreadStream ? StreamKind::Blocking : StreamKind::Legacy};
  if (handle.kind == Value::Kind::Pointer && !handle.isAddress()) return {StreamKind::Legacy};
  const auto created = streams_.find(handle.object);
  return {created == streams_.end() ? StreamKind::Unknown : created->second,
          machine_.store.publish(handle).buffer};
}

void EventLog::putInStream(HostEvent& work, const Value& handle, const clang::Expr* operand) {
  work.stream = streamOf(handle, operand);
  if (literalIn(operand) == 0) noteDefaultStream(work);
}

void EventLog::noteDefaultStream(HostEvent& work) const {
  for (const HostFrame& frame : llvm::reverse(machine_.stack.frames)) {
    for (const clang::ParmVarDecl* parameter : frame.function->parameters()) {
      const clang::QualType type = parameter->getType().getNonReferenceType();
      if (isClass(type->getPointeeCXXRecordDecl(), "CUstream_st")) work.unusedStream = parameter->getName();
      work.isInTensorFunction |= isClass(type->getAsCXXRecordDecl(), "at::Tensor");
    }
    // The dispatch macros wrap a launch in a lambda.
    if (!clang::isLambdaCallOperator(frame.function)) return;
  }
}

Value EventLog::textureOf(const Term& number) const {
  if (!number || number.core().op() != TermOp::Symbol) return {};
  const auto found = textures_.find(number.core().symbolId());
  return found == textures_.end() ? Value{} : found->second;
}

HostTrace EventLog::finish(const clang::FunctionDecl& entry) {
  return {std::move(events_), machine_.path.isUncertain(),
          machine_.stack.hasReturned && !entry.isMain() ? entry.getNameAsString() : ""};
}

} // namespace cudalint
