#include "analysis/sizes/Solver.h"

#include <llvm/Support/MathExtras.h>
#include <z3++.h>

namespace cudalint {
namespace {

/// Z3's own deterministic measure of work: a few tenths of a second.
constexpr unsigned kResourceLimit = 600'000;
constexpr uint64_t kLargestValue = 1 << 20;

class Translator {
public:
  explicit Translator(z3::context& context) : context_(context) {}

  z3::expr operator()(const Term& term) {
    if (term.value()) return context_.bv_val(*term.value(), term.bits());
    if (const auto found = known_.find(term.hash()); found != known_.end()) return found->second;
    return known_.emplace(term.hash(), translate(term)).first->second;
  }

  std::map<SymbolId, z3::expr> symbols;

private:
  z3::expr fresh(unsigned bits) {
    return context_.bv_const(("v" + std::to_string(variables_++)).c_str(), bits);
  }

  z3::expr translate(const Term& term) {
    if (term.op() == TermOp::Symbol)
      return symbols.emplace(term.symbolId(), fresh(term.bits())).first->second;
    // Reals are left free; the caller checks the answer by evaluation.
    if (term.op() >= TermOp::IntToReal) return fresh(term.bits());
    z3::expr a = (*this)(term.operands().front());
    const z3::expr b = (*this)(term.operands().back());
    const auto bit = [&](const z3::expr& condition) {
      return z3::ite(condition, context_.bv_val(1, 1), context_.bv_val(0, 1));
    };
    switch (term.op()) {
    case TermOp::Add: return a + b;
    case TermOp::Sub: return a - b;
    case TermOp::Mul: return a * b;
    case TermOp::SDiv: return a / b;
    case TermOp::UDiv: return z3::udiv(a, b);
    case TermOp::SRem: return z3::srem(a, b);
    case TermOp::URem: return z3::urem(a, b);
    case TermOp::Shl: return z3::shl(a, b);
    case TermOp::LShr: return z3::lshr(a, b);
    case TermOp::AShr: return z3::ashr(a, b);
    case TermOp::And: return a & b;
    case TermOp::Or: return a | b;
    case TermOp::Xor: return a ^ b;
    case TermOp::Equal: return bit(a == b);
    case TermOp::SLess: return bit(a < b);
    case TermOp::ULess: return bit(z3::ult(a, b));
    case TermOp::Select: return z3::ite(a == 1, (*this)(term.operands()[1]), b);
    case TermOp::ZExt: return z3::zext(a, term.bits() - term.operands()[0].bits());
    case TermOp::SExt: return z3::sext(a, term.bits() - term.operands()[0].bits());
    case TermOp::Trunc: return a.extract(term.bits() - 1, 0);
    default: return a;
    }
  }

  z3::context& context_;
  std::map<uint64_t, z3::expr> known_;
  unsigned variables_ = 0;
};

} // namespace

std::optional<SymbolValues> solve(llvm::ArrayRef<Term> facts) try {
  z3::context context;
  Translator translate(context);
  z3::solver solver(context, "QF_BV");
  z3::params limits(context);
  limits.set("rlimit", kResourceLimit);
  solver.set(limits);
  for (const Term& fact : facts)
    solver.add(translate(fact) == 1);
  for (const auto& [id, symbol] : translate.symbols)
    if (symbol.get_sort().bv_size() >= 32)
      solver.add(z3::ule(symbol, context.bv_val(kLargestValue, symbol.get_sort().bv_size())));
  if (solver.check() != z3::sat) return std::nullopt;

  SymbolValues values;
  const z3::model model = solver.get_model();
  for (const auto& [id, symbol] : translate.symbols)
    values[id] = static_cast<int64_t>(model.eval(symbol, true).get_numeral_uint64());
  return values;
} catch (const z3::exception&) {
  return std::nullopt;
}

} // namespace cudalint
