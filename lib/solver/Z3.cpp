#include "solver/Z3.h"

#include <llvm/Support/MathExtras.h>
#include <z3++.h>

#include <bit>

namespace cudalint {
namespace {

/// Sizes up to here are tried first, since a model with larger ones is seldom one that can be run.
constexpr int64_t kModestValue = 1 << 20;

/// Z3 turns each operation into gates, and counts too little of that as work. Past the first number, products
/// and quotients are left free; past the second, it is not asked.
constexpr uint64_t kGatesForArithmetic = 12'000;
constexpr uint64_t kMostGates = 40'000;
constexpr uint64_t kUnitsPerGate = 8;

uint64_t gatesOf(const Term& term) {
  const uint64_t bits = term.operands().back().bits();
  const bool divides = term.op() >= TermOp::SDiv && term.op() <= TermOp::URem;
  if (term.op() != TermOp::Mul && !divides)
    return term.op() >= TermOp::ZExt || term.op() == TermOp::Named ? 0 : bits;
  const std::optional<uint64_t> constant =
      divides || term.operands()[1].value() ? term.operands()[1].value() : term.operands()[0].value();
  if (constant && (!divides || std::has_single_bit(*constant))) return bits * std::popcount(*constant);
  return bits * bits * (divides ? 2 : 1);
}

class Translator {
public:
  explicit Translator(z3::context& context) : context_(context) {}

  z3::expr operator()(const Term& term) {
    if (term.value()) return context_.bv_val(*term.value(), term.bits());
    if (const auto found = known_.find(term.hash()); found != known_.end()) return found->second;
    return known_.emplace(term.hash(), translate(term)).first->second;
  }

  std::map<SymbolId, z3::expr> symbols;
  uint64_t gates = 0;

private:
  z3::expr fresh(unsigned bits) {
    return context_.bv_const(("v" + std::to_string(variables_++)).c_str(), bits);
  }

  z3::expr translate(const Term& term) {
    if (term.op() == TermOp::Symbol)
      return symbols.emplace(term.symbolId(), fresh(term.bits())).first->second;
    const uint64_t cost = gatesOf(term);
    if (term.op() >= TermOp::IntToReal || (cost > 64 * uint64_t{4} && gates + cost > kGatesForArithmetic))
      return fresh(term.bits());
    gates += cost;
    z3::expr a = (*this)(term.operands().front());
    const z3::expr b = (*this)(term.operands().back());
    const auto bit = [&](const z3::expr& condition) {
      return z3::ite(condition, context_.bv_val(1, 1), context_.bv_val(0, 1));
    };
    switch (term.op()) {
    case TermOp::Add: return a + b;
    case TermOp::Sub: return a - b;
    case TermOp::Mul: return a * b;
    // As in Term, division by zero gives zero.
    case TermOp::SDiv: return z3::ite(b == 0, b, a / b);
    case TermOp::UDiv: return z3::ite(b == 0, b, z3::udiv(a, b));
    case TermOp::SRem: return z3::ite(b == 0, b, z3::srem(a, b));
    case TermOp::URem: return z3::ite(b == 0, b, z3::urem(a, b));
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

uint64_t unitsSpentBy(const z3::solver& solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count")
      return statistics.is_uint(index) ? statistics.uint_value(index)
                                       : static_cast<uint64_t>(statistics.double_value(index));
  return 0;
}

z3::expr isWithin(const z3::expr& symbol, Domain domain) {
  const unsigned bits = symbol.get_sort().bv_size();
  // A single bit is 0 or 1, not 0 or -1.
  const z3::expr wide = bits == 1 ? z3::zext(symbol, 63) : z3::sext(symbol, 64 - bits);
  return wide >= symbol.ctx().bv_val(domain.lowest, 64) && wide <= symbol.ctx().bv_val(domain.highest, 64);
}

SymbolValues valuesIn(const z3::model& model, const Translator& translate, SymbolValues values) {
  for (const auto& [id, symbol] : translate.symbols) {
    const unsigned bits = symbol.get_sort().bv_size();
    const uint64_t value = model.eval(symbol, true).get_numeral_uint64();
    values[id] = bits == 1 ? static_cast<int64_t>(value) : llvm::SignExtend64(value, bits);
  }
  return values;
}

} // namespace

Answer askZ3(const Query& query, uint64_t limit, uint64_t& spent) try {
  // A context of its own, since a model would otherwise depend on the questions before it.
  z3::context context;
  Translator translate(context);
  z3::solver solver = (z3::tactic(context, "simplify") & z3::tactic(context, "propagate-values") &
                       z3::tactic(context, "bit-blast") & z3::tactic(context, "sat"))
                          .mk_solver();
  solver.set("rlimit", static_cast<unsigned>(limit));
  for (const Term& condition : query.conditions)
    solver.add(translate(condition) == 1);
  spent += translate.gates * kUnitsPerGate;
  if (translate.gates > kMostGates) return {};
  z3::expr areModest = context.bool_val(true);
  for (const auto& [id, symbol] : translate.symbols) {
    if (const auto domain = query.domains.find(id); domain != query.domains.end())
      solver.add(isWithin(symbol, domain->second));
    if (symbol.get_sort().bv_size() >= 32) areModest = areModest && isWithin(symbol, {0, kModestValue});
  }

  const z3::check_result result = solver.check();
  Answer answer{result == z3::unsat ? Answer::Kind::Unsat : Answer::Kind::Unknown};
  if (result == z3::sat) {
    z3::model model = solver.get_model();
    solver.add(areModest);
    if (!model.eval(areModest, true).is_true() && solver.check() == z3::sat) model = solver.get_model();
    answer = {Answer::Kind::Sat, valuesIn(model, translate, query.near)};
  }
  spent += unitsSpentBy(solver);
  return answer;
} catch (const z3::exception&) {
  spent += limit;
  return {};
}

} // namespace cudalint
