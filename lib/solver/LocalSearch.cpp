// The alternating variable method of search-based testing: each condition that fails has a distance from
// holding, and one symbol at a time moves in growing steps for as long as the total shrinks. It finds a
// nearby model rather than any, which keeps witnesses plausible, and a product costs it no more than a sum.
#include "solver/LocalSearch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>
#include <unordered_map>

namespace cudalint {
namespace {

constexpr size_t kMostLandmarks = 24;
constexpr int64_t kLargestStep = int64_t{1} << 32;

/// The conditions as a flat list of operations, operands first.
class Tape {
public:
  struct Variable {
    SymbolId symbol = 0;
    uint32_t node = 0;
    Domain domain;
    /// The nodes that change with it, in order.
    std::vector<uint32_t> dependents;
  };

  explicit Tape(const Query& query) {
    for (const Term& condition : query.conditions)
      roots_.push_back(add(condition, query));
    for (Variable& variable : variables) {
      std::vector<bool> changes(nodes_.size());
      changes[variable.node] = true;
      for (uint32_t index = variable.node; index < nodes_.size(); ++index) {
        changes[index] =
            changes[index] || llvm::any_of(nodes_[index].in, [&](uint32_t in) { return changes[in]; });
        if (changes[index]) variable.dependents.push_back(index);
      }
      work += nodes_.size();
    }
    // The symbols that were made last are those of one thread, and moving them disturbs the least.
    llvm::sort(variables, [](const Variable& a, const Variable& b) { return a.symbol > b.symbol; });
  }

  size_t size() const { return nodes_.size(); }
  int64_t valueOf(const Variable& variable) const { return signedValueOf(nodes_[variable.node]); }

  /// Returns the distance, which is zero if all conditions hold.
  double set(const Variable& variable, int64_t value) {
    Node& own = nodes_[variable.node];
    own.value = value & llvm::maskTrailingOnes<uint64_t>(own.bits);
    for (const uint32_t index : variable.dependents)
      evaluate(nodes_[index]);
    work += variable.dependents.size() + roots_.size();
    return distance();
  }

  double distance() const {
    double total = 0;
    for (const uint32_t root : roots_)
      total += nodes_[root].toTrue;
    return total;
  }

  /// Constants that the variable meets, and the values that it is compared with.
  std::vector<int64_t> landmarksOf(const Variable& variable) const {
    std::vector<int64_t> landmarks;
    for (const uint32_t index : variable.dependents)
      for (const uint32_t in : nodes_[index].in)
        if (const int64_t value = signedValueOf(nodes_[in]);
            nodes_[in].bits > 1 && (nodes_[in].op == TermOp::Constant || nodes_[index].bits == 1) &&
            value > -kLargestStep && value < kLargestStep && landmarks.size() < kMostLandmarks &&
            !llvm::is_contained(landmarks, value))
          landmarks.push_back(value);
    return landmarks;
  }

  std::vector<Variable> variables;
  uint64_t work = 0;

private:
  struct Node {
    TermOp op = TermOp::Constant;
    unsigned bits = 0;
    /// Operands that it does not have repeat the last; a leaf names itself.
    std::array<uint32_t, 3> in{};
    uint64_t value = 0;
    /// For a condition, how far it is from holding and from failing.
    double toTrue = 0;
    double toFalse = 0;
  };

  static int64_t signedValueOf(const Node& node) {
    return node.bits == 1 ? static_cast<int64_t>(node.value) : llvm::SignExtend64(node.value, node.bits);
  }

  uint32_t add(const Term& term, const Query& query) {
    if (const auto known = indices_.find(term.hash()); known != indices_.end()) return known->second;
    Node node{.op = term.value() ? TermOp::Constant : term.op(),
              .bits = term.bits(),
              .value = term.value().value_or(0)};
    if (node.op == TermOp::Named) return add(term.operands()[0], query);
    if (node.op > TermOp::Symbol)
      for (const auto [index, operand] : llvm::enumerate(term.operands()))
        std::fill(node.in.begin() + index, node.in.end(), add(operand, query));
    else
      node.in.fill(nodes_.size());
    if (node.op == TermOp::Symbol) node.value = addVariable(term, query);
    evaluate(nodes_.emplace_back(node));
    return indices_[term.hash()] = nodes_.size() - 1;
  }

  /// Returns the value that it starts with.
  uint64_t addVariable(const Term& symbol, const Query& query) {
    const unsigned bits = symbol.bits();
    Domain domain = bits == 1 ? Domain{0, 1} : Domain{llvm::minIntN(bits), llvm::maxIntN(bits)};
    if (const auto given = query.domains.find(symbol.symbolId()); given != query.domains.end())
      domain = {std::max(domain.lowest, given->second.lowest),
                std::min(domain.highest, given->second.highest)};
    variables.push_back({symbol.symbolId(), static_cast<uint32_t>(nodes_.size()), domain});
    const auto near = query.near.find(symbol.symbolId());
    return std::min(std::max(near == query.near.end() ? 1 : near->second, domain.lowest), domain.highest) &
           llvm::maskTrailingOnes<uint64_t>(bits);
  }

  void evaluate(Node& node) {
    const Node& a = nodes_[node.in[0]];
    const Node& b = nodes_[node.in[1]];
    if (node.op == TermOp::Select)
      node.value = (a.value != 0 ? b : nodes_[node.in[2]]).value;
    else if (node.op > TermOp::Symbol)
      node.value =
          applyTermOp(node.op, a.bits, a.value, b.value) & llvm::maskTrailingOnes<uint64_t>(node.bits);
    if (node.bits != 1) return;

    if (node.op == TermOp::And || node.op == TermOp::Or) {
      const bool isAnd = node.op == TermOp::And;
      node.toTrue = isAnd ? a.toTrue + b.toTrue : std::min(a.toTrue, b.toTrue);
      node.toFalse = isAnd ? std::min(a.toFalse, b.toFalse) : a.toFalse + b.toFalse;
    } else if (node.op == TermOp::Xor) {
      node.toTrue = std::min(a.toTrue + b.toFalse, a.toFalse + b.toTrue);
      node.toFalse = std::min(a.toTrue + b.toTrue, a.toFalse + b.toFalse);
    } else {
      const bool compares = node.op >= TermOp::Equal && node.op <= TermOp::ULess;
      const bool isBelow = node.op == TermOp::ULess ? a.value < b.value : signedValueOf(a) < signedValueOf(b);
      const uint64_t gap =
          (isBelow ? b.value - a.value : a.value - b.value) & llvm::maskTrailingOnes<uint64_t>(a.bits);
      // A logarithm, so that one large size does not drown the other conditions.
      const double away = compares ? 4 + std::log2(1 + static_cast<double>(gap)) : 4;
      node.toTrue = node.value != 0 ? 0 : away;
      node.toFalse = node.value != 0 ? away : 0;
    }
  }

  std::vector<Node> nodes_;
  std::vector<uint32_t> roots_;
  std::unordered_map<uint64_t, uint32_t> indices_;
};

class Search {
public:
  Search(Tape& tape, uint64_t limit) : tape_(tape), limit_(limit), distance_(tape.distance()) {}

  bool descend() {
    for (bool hasImproved = true; hasImproved && !isOver();) {
      hasImproved = false;
      for (const Tape::Variable& variable : tape_.variables)
        hasImproved |= !isOver() && improve(variable);
      // A plateau, as behind a division or a choice, is left by two symbols moving at once.
      hasImproved = hasImproved || (!isOver() && improveInPairs());
    }
    return distance_ == 0;
  }

  /// How many assignments there are; saturates.
  uint64_t spaceSize() const {
    uint64_t size = 1;
    for (const Tape::Variable& variable : tape_.variables)
      size = llvm::SaturatingMultiply(
          size, llvm::SaturatingAdd<uint64_t>(
                    static_cast<uint64_t>(variable.domain.highest) - variable.domain.lowest, 1));
    return size;
  }

  bool tryAll(llvm::ArrayRef<Tape::Variable> rest) {
    if (rest.empty()) return tape_.distance() == 0;
    for (int64_t value = rest.front().domain.lowest; value <= rest.front().domain.highest; ++value) {
      tape_.set(rest.front(), value);
      if (tryAll(rest.drop_front())) return true;
    }
    return false;
  }

private:
  bool isOver() const { return distance_ == 0 || tape_.work > limit_; }

  /// Keeps the value only if it is better.
  bool attempt(const Tape::Variable& variable, int64_t& best, int64_t wanted) {
    const int64_t value = std::min(std::max(wanted, variable.domain.lowest), variable.domain.highest);
    const double distance = value == best || isOver() ? distance_ : tape_.set(variable, value);
    if (distance >= distance_) return false;
    std::tie(best, distance_) = std::pair{value, distance};
    return true;
  }

  static int64_t moved(int64_t value, int64_t step) {
    int64_t sum = 0;
    return llvm::AddOverflow(value, step, sum) != 0 ? value : sum;
  }

  bool improve(const Tape::Variable& variable) {
    const double before = distance_;
    int64_t best = tape_.valueOf(variable);
    const std::vector<int64_t> landmarks = tape_.landmarksOf(variable);
    // Small steps first. Steps that are powers of two also keep a size divisible.
    for (bool hasMoved = true; hasMoved && !isOver();) {
      hasMoved = false;
      for (int64_t step = 1; step <= kLargestStep && !hasMoved; step *= step < 4096 ? 2 : 16)
        for (const int64_t direction : {1, -1})
          for (int64_t stride = step; attempt(variable, best, moved(best, direction * stride));
               stride = std::min(2 * stride, kLargestStep))
            hasMoved = true;
    }
    for (const int64_t landmark : landmarks) {
      const int64_t multiple = landmark > 1 ? best / landmark * landmark : 0;
      for (const int64_t value : {landmark, landmark - 1, landmark + 1, multiple, moved(multiple, landmark)})
        attempt(variable, best, value);
    }
    tape_.set(variable, best);
    return distance_ < before;
  }

  bool improveInPairs() {
    for (const Tape::Variable& pushed : tape_.variables) {
      const int64_t start = tape_.valueOf(pushed);
      const int64_t size = std::clamp<int64_t>(start, 1, kLargestStep);
      for (const int64_t value : {moved(start, 1), moved(start, -1), size * 2, size * 64, int64_t{1}}) {
        if (value == start || value < pushed.domain.lowest || value > pushed.domain.highest) continue;
        if (isOver()) return false;
        if (improvesAfter(pushed, value)) return true;
      }
    }
    return false;
  }

  /// Undoes the push unless the other symbols can more than make up for it.
  bool improvesAfter(const Tape::Variable& pushed, int64_t value) {
    const double before = distance_;
    std::vector<int64_t> saved;
    saved.reserve(tape_.variables.size());
    for (const Tape::Variable& variable : tape_.variables)
      saved.push_back(tape_.valueOf(variable));
    distance_ = tape_.set(pushed, value);
    for (const Tape::Variable& other : tape_.variables)
      if (&other != &pushed && !isOver()) improve(other);
    if (distance_ < before) return true;
    for (const auto [variable, old] : llvm::zip(tape_.variables, saved))
      if (tape_.valueOf(variable) != old) tape_.set(variable, old);
    distance_ = before;
    return false;
  }

  Tape& tape_;
  uint64_t limit_;
  double distance_;
};

} // namespace

Answer searchLocally(const Query& query, uint64_t& spent) {
  Tape tape(query);
  Search search(tape, query.searchLimit);
  const bool isSmall = search.spaceSize() <= 4 * query.searchLimit / (tape.size() + 1);
  const bool isFound = tape.distance() == 0 || (isSmall ? search.tryAll(tape.variables) : search.descend());
  spent += tape.work;
  if (!isFound) return {isSmall ? Answer::Kind::Unsat : Answer::Kind::Unknown};
  Answer answer{Answer::Kind::Sat, query.near};
  for (const Tape::Variable& variable : tape.variables)
    answer.model[variable.symbol] = tape.valueOf(variable);
  return answer;
}

} // namespace cudalint
