// The side of Integers that speaks to Z3.
#pragma once

#include "solver/Integers.h"

#include <llvm/ADT/DenseMap.h>
#include <z3++.h>

#include <deque>

namespace cudalint {

class Integers::Theory {
public:
  /// A factor of polynomials.
  struct Atom {
    z3::expr value;
    Bounds span;
    bool isSize = false;
    /// Of an entry of a table: the condition for each value. The last one's is implied.
    std::vector<std::pair<z3::expr, int64_t>> cases;
  };

  Theory();

  z3::context& context() { return context_; }
  const Atom& atom(unsigned id) const { return atoms_[id]; }
  /// Equal expressions are one atom.
  Number numberOf(Atom atom);
  /// A fact that goes into each question that mentions the expression.
  void define(const z3::expr& value, const z3::expr& fact);
  z3::expr expressionOf(const Number& number);

  Claim claimOf(const z3::expr& condition);
  const z3::expr& conditionOf(Claim claim) const { return claims_[claim.id]; }

  bool isImpossible(Claim claim);
  uint64_t work() const { return work_; }

private:
  struct Product {
    z3::expr value;
    z3::expr left;
    z3::expr right;
  };

  unsigned commonestFactorOf(const Number& number) const;
  z3::expr productOf(const z3::expr& left, unsigned factor);
  std::vector<const Product*> addDefinitions(const z3::expr& condition, z3::expr_vector& facts) const;
  static void addLaws(llvm::ArrayRef<const Product*> products, z3::expr_vector& facts);
  z3::check_result ask(const z3::expr_vector& facts, unsigned limit);

  z3::context context_;
  std::deque<Atom> atoms_;
  std::vector<z3::expr> claims_;
  // These go by Z3's numbers for its expressions.
  llvm::DenseMap<unsigned, unsigned> atomIds_;
  llvm::DenseMap<unsigned, unsigned> claimIds_;
  std::map<unsigned, std::pair<z3::expr, z3::expr>> definitions_;
  std::map<unsigned, Product> products_;
  llvm::DenseMap<unsigned, bool> answers_;
  uint64_t work_ = 0;
  uint64_t counted_ = 0;
};

} // namespace cudalint
