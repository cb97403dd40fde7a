#include "model/terms/Term.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cmath>

namespace cudalint {

struct Term::Node {
  TermOp op = TermOp::Constant;
  unsigned bits = 0;
  unsigned depth = 0;
  SymbolId symbol = 0;
  std::optional<uint64_t> value;
  uint64_t hash = 0;
  llvm::SmallVector<Term, 2> operands;
  std::string name;
};

namespace {

/// Deeper constant terms come from loops, and their shape tells nothing.
constexpr unsigned kDeepestConstantShape = 24;

uint64_t truncated(uint64_t value, unsigned bits) { return value & llvm::maskTrailingOnes<uint64_t>(bits); }

uint64_t hashOfConstant(uint64_t value, unsigned bits) { return llvm::stable_hash_combine(value, bits); }

uint64_t applyReal(TermOp op, uint64_t first, uint64_t second) {
  const auto a = std::bit_cast<double>(first);
  const auto b = std::bit_cast<double>(second);
  const auto pack = [](double result) { return std::bit_cast<uint64_t>(result); };
  switch (op) {
  case TermOp::RealToInt: return std::abs(a) < 9e18 ? static_cast<int64_t>(a) : 0;
  case TermOp::RealAdd: return pack(a + b);
  case TermOp::RealSub: return pack(a - b);
  case TermOp::RealMul: return pack(a * b);
  case TermOp::RealDiv: return pack(a / b);
  case TermOp::RealPow: return pack(std::pow(a, b));
  case TermOp::RealLess: return a < b ? 1 : 0;
  case TermOp::RealCeil: return pack(std::ceil(a));
  case TermOp::RealFloor: return pack(std::floor(a));
  default: return pack(std::log2(a));
  }
}

bool losesBits(const Term& term, uint64_t a, uint64_t b) {
  const unsigned operandBits = term.operands().front().bits();
  const int64_t signedA = llvm::SignExtend64(a, operandBits);
  if (term.op() == TermOp::Trunc) return term.bits() >= 32 && !llvm::isIntN(term.bits(), signedA);
  int64_t product = 0;
  return term.op() == TermOp::Mul &&
         (llvm::MulOverflow(signedA, llvm::SignExtend64(b, operandBits), product) != 0 ||
          !llvm::isIntN(term.bits(), product));
}

/// Conditions fold, so that a branch on a constant is seen as one.
std::optional<Term> foldLogic(TermOp op, const Term& left, const Term& right) {
  if (op == TermOp::Xor && right.value() == 1 && left.op() == TermOp::Xor && left.operands()[1].value() == 1)
    return left.operands()[0];
  if (op != TermOp::And && op != TermOp::Or) return std::nullopt;
  const uint64_t decisive = op == TermOp::Or ? 1 : 0;
  if (left.value()) return left.value() == decisive ? left : right;
  if (right.value()) return right.value() == decisive ? right : left;
  if (left.sameAs(right)) return left;
  if (left.sameAs(~right)) return Term::boolean(op == TermOp::Or);
  return std::nullopt;
}

} // namespace

uint64_t applyTermOp(TermOp op, unsigned operandBits, uint64_t a, uint64_t b) {
  const int64_t signedA = llvm::SignExtend64(a, operandBits);
  const int64_t signedB = llvm::SignExtend64(b, operandBits);
  switch (op) {
  case TermOp::Add: return a + b;
  case TermOp::Sub: return a - b;
  case TermOp::Mul: return a * b;
  case TermOp::SDiv: return b == 0 ? 0 : signedB == -1 ? 0 - a : signedA / signedB;
  case TermOp::UDiv: return b == 0 ? 0 : a / b;
  case TermOp::SRem: return b == 0 || signedB == -1 ? 0 : signedA % signedB;
  case TermOp::URem: return b == 0 ? 0 : a % b;
  case TermOp::Shl: return b < operandBits ? a << b : 0;
  case TermOp::LShr: return b < operandBits ? a >> b : 0;
  case TermOp::AShr: return signedA >> std::min<uint64_t>(b, 63);
  case TermOp::And: return a & b;
  case TermOp::Or: return a | b;
  case TermOp::Xor: return a ^ b;
  case TermOp::Equal: return a == b ? 1 : 0;
  case TermOp::SLess: return signedA < signedB ? 1 : 0;
  case TermOp::ULess: return a < b ? 1 : 0;
  case TermOp::SExt: return signedA;
  case TermOp::Named:
  case TermOp::ZExt:
  case TermOp::Trunc: return a;
  case TermOp::IntToReal: return std::bit_cast<uint64_t>(static_cast<double>(signedA));
  default: return applyReal(op, a, b);
  }
}

Term Term::constant(uint64_t value, unsigned bits) {
  Term term;
  value = truncated(value, bits);
  term.node_ =
      std::make_shared<Node>(Node{.bits = bits, .value = value, .hash = hashOfConstant(value, bits)});
  return term;
}

Term Term::real(double value) { return constant(std::bit_cast<uint64_t>(value), 64); }

Term Term::symbol(SymbolId id, unsigned bits) {
  Term term;
  term.node_ = std::make_shared<Node>(
      Node{.op = TermOp::Symbol, .bits = bits, .symbol = id, .hash = llvm::stable_hash_combine(id, bits, 1)});
  return term;
}

Term Term::make(TermOp op, unsigned bits, llvm::ArrayRef<Term> operands) {
  Node node{.op = op, .bits = bits, .hash = llvm::stable_hash_combine(static_cast<uint64_t>(op), bits, 2)};
  for (const Term& operand : operands) {
    node.operands.push_back(operand);
    node.depth = std::max(node.depth, operand.depth() + 1);
    node.hash = llvm::stable_hash_combine(node.hash, operand.hash());
  }
  if (llvm::all_of(operands, [](const Term& operand) { return operand.value().has_value(); })) {
    const uint64_t result =
        applyTermOp(op, operands[0].bits(), *operands.front().value(), *operands.back().value());
    if (bits == 1 || node.depth > kDeepestConstantShape) return constant(result, bits);
    node.value = truncated(result, bits);
    node.hash = hashOfConstant(*node.value, bits);
  }
  Term term;
  term.node_ = std::make_shared<Node>(std::move(node));
  return term;
}

Term Term::binary(TermOp op, const Term& left, const Term& right) {
  if (left.bits() == 1)
    if (std::optional<Term> folded = foldLogic(op, left, right)) return *folded;
  const bool compares =
      llvm::is_contained({TermOp::Equal, TermOp::SLess, TermOp::ULess, TermOp::RealLess}, op);
  if (compares && left.sameAs(right)) return boolean(op == TermOp::Equal);
  if ((op == TermOp::Add || op == TermOp::Sub) && right.op() == TermOp::Constant && right.value() == 0)
    return left;
  if (op == TermOp::Add && left.op() == TermOp::Constant && left.value() == 0) return right;
  return make(op, compares ? 1 : left.bits(), {left, right});
}

Term Term::unary(TermOp op, const Term& operand, unsigned bits) { return make(op, bits, operand); }

Term Term::select(const Term& condition, const Term& ifTrue, const Term& ifFalse) {
  if (condition.value()) return condition.value() == 1 ? ifTrue : ifFalse;
  if (ifTrue.sameAs(ifFalse)) return ifTrue;
  if (ifTrue.bits() == 1) return (condition & ifTrue) | (~condition & ifFalse);
  return make(TermOp::Select, ifTrue.bits(), {condition, ifTrue, ifFalse});
}

Term Term::named(std::string name) const {
  if (bits() == 1 || op() == TermOp::Named) return *this;
  Term term;
  term.node_ = std::make_shared<Node>(Node{.op = TermOp::Named,
                                           .bits = bits(),
                                           .depth = depth() + 1,
                                           .value = value(),
                                           .hash = hash(),
                                           .operands = {*this},
                                           .name = std::move(name)});
  return term;
}

Term Term::resized(unsigned newBits, bool isSigned) const {
  if (newBits == bits()) return *this;
  if (op() == TermOp::Constant) return constant(isSigned ? *signedValue() : *value(), newBits);
  return unary(newBits < bits() ? TermOp::Trunc : isSigned ? TermOp::SExt : TermOp::ZExt, *this, newBits);
}

Term Term::isNonZero() const {
  if (bits() == 1) return *this;
  if (op() == TermOp::ZExt || op() == TermOp::SExt || op() == TermOp::Named) return operands()[0].isNonZero();
  return ~binary(TermOp::Equal, *this, constant(0, bits()));
}

TermOp Term::op() const { return node_->op; }
unsigned Term::bits() const { return node_->bits; }
unsigned Term::depth() const { return node_->depth; }
llvm::ArrayRef<Term> Term::operands() const { return node_->operands; }
SymbolId Term::symbolId() const { return node_->symbol; }
const std::string& Term::name() const { return node_->name; }
std::optional<uint64_t> Term::value() const { return node_ ? node_->value : std::nullopt; }
uint64_t Term::hash() const { return node_ ? node_->hash : 0; }

std::optional<int64_t> Term::signedValue() const {
  if (!value()) return std::nullopt;
  return llvm::SignExtend64(*value(), bits());
}

Term Term::core() const {
  const bool isWrapper = llvm::is_contained({TermOp::Named, TermOp::ZExt, TermOp::SExt, TermOp::Trunc}, op());
  return isWrapper ? operands()[0].core() : *this;
}

void Term::forEachPart(llvm::function_ref<void(const Term&)> visit) const {
  if (!node_) return;
  llvm::SmallDenseSet<const void*, 16> seen{identity()};
  llvm::SmallVector<const Term*> pending{this};
  for (size_t next = 0; next < pending.size(); ++next) {
    const Term& part = *pending[next];
    visit(part);
    for (const Term& operand : part.operands())
      if (seen.insert(operand.identity()).second) pending.push_back(&operand);
  }
}

void Term::collectSymbols(SymbolSet& symbols) const {
  if (value()) return;
  forEachPart([&](const Term& part) {
    if (part.op() == TermOp::Symbol) symbols.insert(part.symbolId());
  });
}

SymbolSet Term::symbols() const {
  SymbolSet found;
  collectSymbols(found);
  return found;
}

uint64_t TermEvaluator::operator()(const Term& term) {
  if (const std::optional<uint64_t> value = term.value()) return *value;
  if (term.op() == TermOp::Symbol) {
    const auto given = symbolValues_.find(term.symbolId());
    return given == symbolValues_.end() ? 1 : truncated(given->second, term.bits());
  }
  // A shallow term is computed sooner than it is looked up.
  const bool isRemembered = term.depth() > 3;
  if (const auto found = isRemembered ? known_.find(term.identity()) : known_.end(); found != known_.end())
    return found->second.second;

  const llvm::ArrayRef<Term> operands = term.operands();
  const uint64_t first = (*this)(operands.front());
  uint64_t result = 0;
  if (term.op() == TermOp::Select) {
    result = (*this)(operands[first != 0 ? 1 : 2]);
  } else {
    const uint64_t second = (*this)(operands.back());
    hasOverflowed_ |= losesBits(term, first, second);
    result = truncated(applyTermOp(term.op(), operands[0].bits(), first, second), term.bits());
  }
  if (isRemembered) known_.try_emplace(term.identity(), term, result);
  return result;
}

int64_t TermEvaluator::signedValue(const Term& term) {
  const uint64_t value = (*this)(term);
  return term.bits() == 1 ? static_cast<int64_t>(value) : llvm::SignExtend64(value, term.bits());
}

} // namespace cudalint
