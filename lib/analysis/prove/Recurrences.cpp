#include "analysis/prove/Recurrences.h"

#include "analysis/symbolic/IrTerms.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

constexpr unsigned kDeepestInvariant = 12;
constexpr size_t kMostLinks = 400;
/// For a recurrence that is run on constants.
constexpr size_t kMostTurnsRun = 42;
constexpr size_t kMostInstructionsRun = 40;

Number number(int64_t value) { return Integers::constant(value); }

/// Narrower sums wrap as a matter of course.
bool isWide(const llvm::Value& value) {
  return value.getType()->isPointerTy() || (isWord(value) && value.getType()->getIntegerBitWidth() >= 32);
}

bool isPlainOperation(const llvm::Value& value) {
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst,
                   llvm::GetElementPtrInst, llvm::MinMaxIntrinsic>(value) ||
         llvm::is_contained({Primitive::Parameter, Primitive::Special}, primitiveOf(value));
}

bool isInvariant(const llvm::Value* value, const llvm::Loop& loop, unsigned depth = 0) {
  return loop.isLoopInvariant(value) ||
         (depth < kDeepestInvariant && isPlainOperation(*value) &&
          llvm::all_of(
              llvm::cast<Instruction>(value)->operand_values(),
              [&](const llvm::Value* operand) { return isInvariant(operand, loop, depth + 1); }));
}

bool endsAtZero(const llvm::Value& value, const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  const auto leaves = [&](const llvm::User* use) {
    const auto* at = llvm::cast<Instruction>(use);
    return !at->isTerminator() || (loop.contains(at) && loop.isLoopExiting(at->getParent()));
  };
  return llvm::any_of(value.users(), [&](const llvm::User* test) {
    return match(test, m_c_ICmp(m_Value(), m_Zero())) && llvm::any_of(test->users(), leaves);
  });
}

/// What its instruction alone shows.
Bounds rangeOf(const llvm::Value* value) {
  if (!isWord(*value) || value->getType()->isIntegerTy(1)) return {};
  const llvm::ConstantRange range = llvm::computeConstantRangeIncludingKnownBits(
      value, /*ForSigned=*/true, llvm::SimplifyQuery(llvm::DataLayout()));
  if (range.isEmptySet()) return {};
  const auto endOf = [](const llvm::APInt& end, double otherwise) {
    return end.isSignedIntN(31) ? static_cast<double>(end.getSExtValue()) : otherwise;
  };
  return {endOf(range.getSignedMin(), -INFINITY), endOf(range.getSignedMax(), INFINITY)};
}

/// How far a value lies from a phi: by `fixed`, which is the same in each turn, and by something within
/// `loose`.
struct Distance {
  Number fixed;
  Bounds loose{0, 0};

  Bounds span() const { return fixed.span + loose; }
};

/// Follows the values of one turn of a loop back to one of its phis.
class Stepper {
public:
  /// What is fixed is the same in all turns of `outermost`.
  Stepper(const llvm::PHINode& phi, const llvm::Loop& loop, const llvm::Loop& outermost, Moment& moment)
      : phi_(phi), loop_(loop), outermost_(outermost), moment_(moment), integers_(moment.launch().integers) {}

  std::optional<Distance> step() {
    if (!loop_.getLoopLatch() || !loop_.getLoopPreheader()) return std::nullopt;
    return distanceOf(phi_.getIncomingValueForBlock(loop_.getLoopLatch()));
  }

private:
  std::optional<Distance> distanceOf(const llvm::Value* value) {
    if (value == &phi_) return Distance();
    const auto* link = dyn_cast<Instruction>(value);
    if (!link || !loop_.contains(link) || !isWide(*link) || known_.size() > kMostLinks) return std::nullopt;
    if (const auto [known, isNew] = known_.try_emplace(link); !isNew) return known->second;
    std::optional<Distance> distance = follow(*link);
    return known_[link] = std::move(distance);
  }

  std::optional<Distance> follow(const Instruction& link) {
    if (const auto* address = dyn_cast<llvm::GEPOperator>(&link)) return ofAddress(*address);
    if (const auto* phi = dyn_cast<llvm::PHINode>(&link)) {
      const llvm::LoopInfo& loops = moment_.launch().kernel.facts.structure.loops();
      return loops.isLoopHeader(phi->getParent()) ? ofInnerLoop(*phi, *loops.getLoopFor(phi->getParent()))
                                                  : ofAny(phi->incoming_values());
    }
    switch (link.getOpcode()) {
    case Instruction::SExt:
    case Instruction::Trunc: return distanceOf(link.getOperand(0));
    case Instruction::Select: return ofAny(llvm::drop_begin(link.operands()));
    case Instruction::Sub: return moved(distanceOf(link.getOperand(0)), link.getOperand(1), -1);
    case Instruction::Add:
      if (std::optional<Distance> left = distanceOf(link.getOperand(0)))
        return moved(left, link.getOperand(1), 1);
      return moved(distanceOf(link.getOperand(1)), link.getOperand(0), 1);
    default: return std::nullopt;
    }
  }

  std::optional<Distance> moved(std::optional<Distance> distance, const llvm::Value* amount, int64_t scale) {
    if (distance && isInvariant(amount, outermost_))
      distance->fixed =
          integers_.add(distance->fixed, integers_.multiply(moment_.valueOf(amount), number(scale)));
    else if (distance)
      distance->loose = distance->loose + rangeOf(amount) * number(scale).span;
    return distance;
  }

  std::optional<Distance> ofAddress(const llvm::GEPOperator& address) {
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
    llvm::APInt constant(64, 0);
    std::optional<Distance> distance = distanceOf(address.getPointerOperand());
    if (!distance || !address.collectOffset(phi_.getDataLayout(), 64, scaled, constant)) return std::nullopt;
    distance->fixed = integers_.add(distance->fixed, number(constant.getSExtValue()));
    for (const auto& [index, scale] : scaled)
      distance = moved(distance, index, scale.getSExtValue());
    return distance;
  }

  std::optional<Distance> ofAny(llvm::User::const_op_range choices) {
    std::optional<Distance> all;
    for (const llvm::Value* choice : choices) {
      const std::optional<Distance> one = distanceOf(choice);
      if (!one) return std::nullopt;
      if (!all)
        all = one;
      else if (all->fixed.terms == one->fixed.terms)
        all->loose = all->loose | one->loose;
      else
        all = Distance{{}, all->span() | one->span()};
    }
    return all;
  }

  /// The way back from the end of a turn gets to an inner loop in its last turn.
  std::optional<Distance> ofInnerLoop(const llvm::PHINode& phi, const llvm::Loop& inner) {
    const std::optional<Distance> step =
        &inner == &loop_ ? std::nullopt : Stepper(phi, inner, outermost_, moment_).step();
    std::optional<Distance> distance =
        step ? distanceOf(phi.getIncomingValueForBlock(inner.getLoopPreheader())) : std::nullopt;
    if (!step || !distance) return std::nullopt;
    const Bounds turns = moment_.launch().turnLimits.ofLast(inner);
    if (turns.lowest != turns.highest)
      return Distance{distance->fixed, distance->loose + turns * step->span()};
    return Distance{
        integers_.add(distance->fixed,
                      integers_.multiply(number(static_cast<int64_t>(turns.lowest)), step->fixed)),
        distance->loose + turns * step->loose};
  }

  const llvm::PHINode& phi_;
  const llvm::Loop& loop_;
  const llvm::Loop& outermost_;
  Moment& moment_;
  Integers& integers_;
  std::map<const Instruction*, std::optional<Distance>> known_;
};

class Recurrence {
public:
  Recurrence(const llvm::PHINode& phi, const llvm::Loop& loop, Moment& moment)
      : phi_(phi), loop_(loop), moment_(moment), integers_(moment.launch().integers), start_(startOf(phi)),
        turn_(moment.turnOf(loop)) {}

  Number value() {
    if (turn_.constant() == 0) return start_;
    const std::optional<Distance> step =
        isWide(phi_) ? Stepper(phi_, loop_, loop_, moment_).step() : std::nullopt;
    if (step && step->loose.isWithin(0, 0))
      return integers_.add(start_, moment_.launch().words.product(turn_, step->fixed));
    if (std::optional<Number> shifted = byShifts()) return *shifted;
    if (std::optional<Number> known = byRunning()) return *known;
    Number later = moment_.anyValueOf(phi_);
    if (step && isWord(phi_)) keepWithin(later, *step);
    later = integers_.clamped(later, rangeOf(nextOf(phi_)));
    return integers_.choose(integers_.equal(turn_, number(0)), start_, later);
  }

private:
  Number startOf(const llvm::PHINode& phi) const {
    return moment_.valueOf(phi.getIncomingValueForBlock(loop_.getLoopPreheader()));
  }
  const llvm::Value* nextOf(const llvm::PHINode& phi) const {
    return phi.getIncomingValueForBlock(loop_.getLoopLatch());
  }

  void keepWithin(Number& value, const Distance& step) {
    const auto after = [&](double loose) {
      return integers_.add(
          start_, integers_.multiply(turn_, integers_.add(step.fixed, number(static_cast<int64_t>(loose)))));
    };
    if (std::isfinite(step.loose.lowest)) value = integers_.noLessThan(value, after(step.loose.lowest));
    if (std::isfinite(step.loose.highest)) value = integers_.noMoreThan(value, after(step.loose.highest));
  }

  std::optional<Number> byShifts() {
    const std::optional<Shift> shift = isWide(phi_) && isWord(phi_) ? shiftOf(phi_, loop_) : std::nullopt;
    if (!shift || shift->bits == 0) return std::nullopt;
    Words& words = moment_.launch().words;
    const unsigned bits = phi_.getType()->getIntegerBitWidth();
    const bool doubles = shift->op == TermOp::Shl;
    const bool wraps = doubles && (endsAtZero(phi_, loop_) || endsAtZero(*nextOf(phi_), loop_));
    if (const std::optional<int64_t> first = start_.constant(); first && (!doubles || *first >= 0)) {
      // With all its bits shifted out it stays as it is. Doubling stops short of the sign, unless the loop
      // waits for it to wrap.
      const Number by = number(shift->op == TermOp::SDiv ? int64_t{1} << shift->bits : shift->bits);
      const int64_t largest = int64_t{1} << (bits - 1 - std::min(shift->bits, bits - 2));
      llvm::SmallVector<int64_t> values{*first};
      while (values.size() <= bits && (!doubles || wraps || (values.back() > 0 && values.back() < largest)))
        values.push_back(*words.binary(shift->op, number(values.back()), by, bits).constant());
      return integers_.lookUp(turn_, values);
    }
    if (wraps) return std::nullopt;
    const Number distance = integers_.multiply(turn_, number(shift->bits));
    if (const llvm::SmallVector<int64_t> starts = integers_.valuesOf(start_);
        !doubles && !starts.empty() && llvm::all_of(starts, isPowerOrZero))
      return halved(distance, *llvm::max_element(starts));
    if (shift->op != TermOp::SDiv) return words.binary(shift->op, start_, distance, bits);
    // A quotient is rounded towards zero.
    const auto shifted = [&](const Number& value) {
      return words.binary(TermOp::AShr, value, distance, bits);
    };
    if (start_.span.lowest >= 0) return shifted(start_);
    return integers_.choose(integers_.less(start_, number(0)),
                            integers_.subtract({}, shifted(integers_.subtract({}, start_))), shifted(start_));
  }

  /// A stride that starts from the stride of an outer loop is a power of two as well.
  Number halved(const Number& times, int64_t largest) {
    const auto widthOf = [](int64_t power) { return llvm::bit_width(static_cast<uint64_t>(power)); };
    llvm::SmallVector<int64_t> byWidth{0};
    for (int bit = 0; bit < widthOf(largest); ++bit)
      byWidth.push_back(int64_t{1} << bit);
    const Number width = integers_.subtract(integers_.mapped(start_, widthOf), times);
    return integers_.lookUp(integers_.noLessThan(width, number(0)), byWidth);
  }

  /// The phis of the loop that its next value is computed from, itself first; none if memory has a part in
  /// it.
  llvm::SmallVector<const llvm::PHINode*> stateOf() const {
    const Structure& structure = moment_.launch().kernel.facts.structure;
    llvm::SmallVector<const llvm::PHINode*> state;
    llvm::SetVector<const llvm::Value*> slice;
    slice.insert(&phi_);
    for (size_t next = 0; next < slice.size(); ++next) {
      if (loop_.isLoopInvariant(slice[next])) continue;
      const auto& part = llvm::cast<Instruction>(*slice[next]);
      const auto* phi = dyn_cast<llvm::PHINode>(&part);
      if (next > kMostInstructionsRun || (!phi && !isPlainOperation(part)) ||
          structure.loops().getLoopFor(part.getParent()) != &loop_)
        return {};
      slice.insert_range(part.operand_values());
      if (phi && phi->getParent() == loop_.getHeader())
        state.push_back(phi);
      else if (phi)
        for (const llvm::BranchInst* chooser : structure.choosersOf(phi->getParent()))
          slice.insert(chooser->getCondition());
    }
    return state;
  }

  /// A toggle, a ring of stages, a size that is halved upwards: constants that lead to constants.
  std::optional<Number> byRunning() {
    const llvm::SmallVector<const llvm::PHINode*> phis = stateOf();
    if (phis.empty() || moment_.isRunning()) return std::nullopt;
    std::vector<llvm::SmallVector<int64_t>> states;
    llvm::SmallVector<int64_t> values;
    while (values.size() < kMostTurnsRun) {
      Moment before = moment_.inTurn(loop_, number(static_cast<int64_t>(values.size()) - 1));
      llvm::SmallVector<int64_t> state;
      if (!states.empty()) before.run(loop_, phis, states.back());
      for (const llvm::PHINode* phi : phis) {
        const std::optional<int64_t> value =
            (states.empty() ? startOf(*phi) : before.valueOf(nextOf(*phi))).constant();
        if (!value) return std::nullopt;
        state.push_back(*value);
      }
      if (const auto again = llvm::find(states, state); again != states.end()) {
        const Number lead = number(again - states.begin());
        const Number lap = integers_.remainder(integers_.subtract(turn_, lead), number(states.end() - again));
        return integers_.lookUp(
            integers_.choose(integers_.less(turn_, lead), turn_, integers_.add(lead, lap)), values);
      }
      values.push_back(state.front());
      states.push_back(std::move(state));
      if (static_cast<double>(values.size()) > turn_.span.highest) return integers_.lookUp(turn_, values);
    }
    return std::nullopt;
  }

  const llvm::PHINode& phi_;
  const llvm::Loop& loop_;
  Moment& moment_;
  Integers& integers_;
  Number start_;
  Number turn_;
};

} // namespace

Number carriedValueOf(const llvm::PHINode& phi, const llvm::Loop& loop, Moment& moment) {
  return loop.getLoopPreheader() && loop.getLoopLatch() ? Recurrence(phi, loop, moment).value()
                                                        : moment.anyValueOf(phi);
}

} // namespace cudalint
