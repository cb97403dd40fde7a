// The side of Integers that speaks to Z3.
#pragma once

#include "solver/Integers.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <z3++.h>

#include <deque>

namespace cudalint {

/// Without its terms that have cancelled out.
Number settled(Number number);

class Integers::Theory {
public:
  /// A factor of polynomials.
  struct Atom {
    z3::expr value;
    Bounds span;
    bool isSize = false;
    /// Of an entry of a table: the condition for each value. The last one's is implied.
    std::vector<std::pair<z3::expr, int64_t>> cases;
    /// Of a polynomial that is kept whole.
    std::optional<Number> parts;
  };

  /// A quotient by a volume, which is a product of sizes that are not negative.
  struct Share {
    Number value;
    Number whole;
    Number volume;
  };

  Theory();

  z3::context& context() { return context_; }
  const Atom& atom(unsigned id) const { return atoms_[id]; }
  /// Equal expressions are one atom.
  Number numberOf(Atom atom);
  /// A fact that goes into each question that mentions the expression.
  void define(const z3::expr& value, const z3::expr& fact, Need need = Need::Always);
  /// With `takesLoneFactors`, `a * n + n` is `(a + 1) * n`.
  z3::expr expressionOf(const Number& number, bool takesLoneFactors = false);
  Bounds spanOfTerms(const Number& number) const;
  bool isOfSizes(const Number& number) const;

  bool isVolume(const Number& number) const;
  /// Its polynomial if it was kept whole, or else itself.
  Number partsOf(const Number& number) const;
  /// `whole / volume`. That of a share is one of the same whole.
  Number shareOf(const Number& whole, const Number& volume);
  z3::expr quotientOf(const Number& dividend, const Number& divisor);

  Claim claimOf(const z3::expr& condition);
  /// `gap` is `right - left`.
  Claim comparisonOf(const z3::expr& condition, const Number& left, const Number& right, const Number& gap);
  const z3::expr& conditionOf(Claim claim) const { return claims_[claim.id]; }

  bool isImpossible(Claim claim, bool isThorough);
  uint64_t work() const { return work_; }

private:
  struct Definition {
    z3::expr value;
    std::vector<std::pair<z3::expr, Need>> facts;
  };

  struct Product {
    z3::expr value;
    z3::expr left;
    z3::expr right;
  };

  /// A condition with the definitions and laws that bear on it.
  struct Question {
    z3::expr_vector facts;
    std::vector<const Product*> products;
    bool hasLastResort = false;
  };

  /// Z3 has two solvers for arithmetic. The older one is quick to answer or to give up.
  enum class Engine : uint8_t { Quick = 2, Thorough = 6 };

  unsigned commonestFactorOf(const Number& number) const;
  z3::expr productOf(const z3::expr& left, unsigned factor);
  z3::expr productOf(const z3::expr& left, const z3::expr& right);
  void regroup(const z3::expr& product, Number cofactor, unsigned factor, bool takesLoneFactors);
  z3::expr lawOf(const Share& share, llvm::ArrayRef<const Share*> others,
                 llvm::ArrayRef<const Number*> volumes);
  Question questionOf(const z3::expr& condition, Need need);
  static void addLaws(llvm::ArrayRef<const Product*> products, z3::expr_vector& facts);
  z3::check_result ask(const z3::expr_vector& facts, Engine engine, unsigned limit);
  z3::check_result askLinear(const z3::expr_vector& facts);

  z3::context context_;
  std::deque<Atom> atoms_;
  std::vector<z3::expr> claims_;
  // These go by Z3's numbers for its expressions.
  llvm::DenseMap<unsigned, unsigned> atomIds_;
  llvm::DenseMap<unsigned, unsigned> claimIds_;
  std::map<unsigned, Definition> definitions_;
  std::map<unsigned, Product> products_;
  std::map<unsigned, Share> shares_;
  std::map<unsigned, Number> volumes_;
  llvm::DenseSet<unsigned> regrouped_;
  llvm::DenseMap<unsigned, bool> answers_;
  uint64_t work_ = 0;
  uint64_t counted_ = 0;
};

} // namespace cudalint
