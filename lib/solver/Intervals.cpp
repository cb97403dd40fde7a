// Each condition narrows the ranges of its operands, and those narrow whatever is computed from them. Parts
// are told apart by structure, so `n % 4 == 0` in a host's test also settles the same test in the kernel.
#include "solver/Intervals.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstrTypes.h>

#include <unordered_map>

namespace cudalint {
namespace {

using llvm::APInt;
using llvm::ConstantRange;
using Predicate = llvm::CmpInst::Predicate;

constexpr unsigned kRounds = 3;
constexpr unsigned kDeepestNarrowing = 12;

std::optional<Predicate> predicateOf(TermOp op) {
  switch (op) {
  case TermOp::Equal: return Predicate::ICMP_EQ;
  case TermOp::SLess: return Predicate::ICMP_SLT;
  case TermOp::ULess: return Predicate::ICMP_ULT;
  default: return std::nullopt;
  }
}

ConstantRange truth(bool value) { return {APInt(1, value ? 1 : 0)}; }

ConstantRange rangeOf(Domain domain, unsigned bits) {
  if (bits == 1)
    return domain.lowest == domain.highest ? truth(domain.lowest != 0) : ConstantRange::getFull(1);
  const auto clamped = [&](int64_t value) {
    return APInt(bits, std::clamp(value, llvm::minIntN(bits), llvm::maxIntN(bits)), /*isSigned=*/true);
  };
  return ConstantRange::getNonEmpty(clamped(domain.lowest), clamped(domain.highest) + 1);
}

ConstantRange apply(TermOp op, const ConstantRange& a, const ConstantRange& b) {
  // ConstantRange takes these for impossible, where a Term gives zero.
  const bool mayBeUndefined =
      op >= TermOp::SDiv && op <= TermOp::URem
          ? b.contains(APInt::getZero(b.getBitWidth()))
          : op >= TermOp::Shl && op <= TermOp::AShr && b.getUnsignedMax().uge(a.getBitWidth());
  if (mayBeUndefined) return ConstantRange::getFull(a.getBitWidth());
  switch (op) {
  case TermOp::Add: return a.add(b);
  case TermOp::Sub: return a.sub(b);
  case TermOp::Mul: return a.multiply(b);
  case TermOp::SDiv:
    return b.contains(APInt::getAllOnes(b.getBitWidth())) ? ConstantRange::getFull(a.getBitWidth())
                                                          : a.sdiv(b);
  case TermOp::UDiv: return a.udiv(b);
  case TermOp::SRem: return a.srem(b);
  case TermOp::URem: return a.urem(b);
  case TermOp::Shl: return a.shl(b);
  case TermOp::LShr: return a.lshr(b);
  case TermOp::AShr: return a.ashr(b);
  case TermOp::And: return a.binaryAnd(b);
  case TermOp::Or: return a.binaryOr(b);
  default: return a.binaryXor(b);
  }
}

class Ranges {
public:
  explicit Ranges(const Query& query) : query_(query) {}

  bool contradict() {
    for (unsigned round = 0; round < kRounds && hasNarrowed_ && !isEmpty_; ++round) {
      hasNarrowed_ = false;
      computed_.clear();
      opened_.clear();
      for (const Term& condition : query_.conditions)
        narrow(condition, truth(true), 0);
    }
    return isEmpty_;
  }

private:
  ConstantRange of(const Term& term) {
    if (term.value()) return {APInt(term.bits(), *term.value())};
    if (const auto known = computed_.find(term.hash()); known != computed_.end()) return known->second;
    ConstantRange range = compute(term);
    if (const auto narrowed = narrowed_.find(term.hash()); narrowed != narrowed_.end())
      range = range.intersectWith(narrowed->second, ConstantRange::Signed);
    isEmpty_ |= range.isEmptySet();
    return computed_.insert_or_assign(term.hash(), range).first->second;
  }

  ConstantRange compute(const Term& term) {
    if (term.op() == TermOp::Symbol) {
      const auto domain = query_.domains.find(term.symbolId());
      return rangeOf(domain == query_.domains.end() ? Domain() : domain->second, term.bits());
    }
    if (term.op() >= TermOp::IntToReal) return ConstantRange::getFull(term.bits());
    const llvm::ArrayRef<Term> operands = term.operands();
    ConstantRange first = of(operands.front());
    switch (term.op()) {
    case TermOp::Named: return first;
    case TermOp::ZExt: return first.zeroExtend(term.bits());
    case TermOp::SExt: return first.signExtend(term.bits());
    case TermOp::Trunc: return first.truncate(term.bits());
    case TermOp::Select:
      return first.isSingleElement() ? of(operands[first == truth(true) ? 1 : 2])
                                     : armOf(term, true).unionWith(armOf(term, false), ConstantRange::Signed);
    default: break;
    }
    const ConstantRange second = of(operands.back());
    const std::optional<Predicate> predicate = predicateOf(term.op());
    if (!predicate) return apply(term.op(), first, second);
    if (first.icmp(*predicate, second)) return truth(true);
    return first.icmp(llvm::CmpInst::getInversePredicate(*predicate), second) ? truth(false)
                                                                              : ConstantRange::getFull(1);
  }

  /// An arm that the choice itself compares is bounded by that, as in `a < b ? a : b`.
  ConstantRange armOf(const Term& choice, bool holds) {
    const Term& test = choice.operands()[0];
    const Term& arm = choice.operands()[holds ? 1 : 2];
    std::optional<Predicate> predicate = predicateOf(test.op());
    if (!predicate) return of(arm);
    if (!holds) predicate = llvm::CmpInst::getInversePredicate(*predicate);
    const bool isLeft = test.operands()[0].sameAs(arm);
    if (!isLeft && !test.operands()[1].sameAs(arm)) return of(arm);
    const ConstantRange allowed = ConstantRange::makeAllowedICmpRegion(
        isLeft ? *predicate : llvm::CmpInst::getSwappedPredicate(*predicate),
        of(test.operands()[isLeft ? 1 : 0]));
    return of(arm).intersectWith(allowed, ConstantRange::Signed);
  }

  void narrow(const Term& term, const ConstantRange& allowed, unsigned depth) {
    const ConstantRange before = of(term);
    const ConstantRange range = before.intersectWith(allowed, ConstantRange::Signed);
    isEmpty_ |= range.isEmptySet();
    if (isEmpty_ || term.value()) return;
    if (range != before) {
      hasNarrowed_ = true;
      narrowed_.insert_or_assign(term.hash(), range);
      computed_.insert_or_assign(term.hash(), range);
    }
    // A condition that is known to hold is taken apart once in each round.
    if (term.bits() == 1 ? !range.isSingleElement() || !opened_.insert(term.hash()).second
                         : depth > kDeepestNarrowing || range == before)
      return;
    term.bits() == 1 ? narrowCondition(term, range == truth(true)) : narrowNumber(term, range, depth + 1);
  }

  void narrowCondition(const Term& term, bool holds) {
    const llvm::ArrayRef<Term> operands = term.operands();
    if (std::optional<Predicate> predicate = predicateOf(term.op())) {
      if (!holds) predicate = llvm::CmpInst::getInversePredicate(*predicate);
      narrow(operands[0], ConstantRange::makeAllowedICmpRegion(*predicate, of(operands[1])), 0);
      narrow(operands[1],
             ConstantRange::makeAllowedICmpRegion(llvm::CmpInst::getSwappedPredicate(*predicate),
                                                  of(operands[0])),
             0);
    } else if (term.op() == TermOp::Xor && operands[1].value() == 1) {
      narrow(operands[0], truth(!holds), 0);
    } else if (term.op() == TermOp::And || term.op() == TermOp::Or) {
      const bool needsBoth = holds == (term.op() == TermOp::And);
      for (const unsigned side : {0, 1})
        if (needsBoth || of(operands[1 - side]) == truth(!holds)) narrow(operands[side], truth(holds), 0);
    }
  }

  void narrowNumber(const Term& term, const ConstantRange& range, unsigned depth) {
    const llvm::ArrayRef<Term> operands = term.operands();
    switch (term.op()) {
    case TermOp::Named: return narrow(operands[0], range, depth);
    case TermOp::ZExt:
    case TermOp::SExt: return narrow(operands[0], range.truncate(operands[0].bits()), depth);
    case TermOp::Add:
      narrow(operands[0], range.sub(of(operands[1])), depth);
      return narrow(operands[1], range.sub(of(operands[0])), depth);
    case TermOp::Sub:
      narrow(operands[0], range.add(of(operands[1])), depth);
      return narrow(operands[1], of(operands[0]).sub(range), depth);
    default: return;
    }
  }

  const Query& query_;
  /// By the hash of each term.
  std::unordered_map<uint64_t, ConstantRange> narrowed_;
  std::unordered_map<uint64_t, ConstantRange> computed_;
  llvm::DenseSet<uint64_t> opened_;
  bool hasNarrowed_ = true;
  bool isEmpty_ = false;
};

} // namespace

bool isRefutedByIntervals(const Query& query) { return Ranges(query).contradict(); }

} // namespace cudalint
