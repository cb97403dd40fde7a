// A PyTorch tensor is a pointer to its description, as it is in PyTorch. What the description holds is kept
// here: sizes that several tensors may share, and a storage.
#pragma once

#include "frontend/host/eval/Machine.h"

#include <set>

namespace cudalint {

/// What a function asks about a tensor that it is given. Its shape is made up from that, so it has to be
/// known beforehand, from a first run.
struct TensorUsage {
  /// How many dimensions are named from the front, and how many from the back.
  unsigned leading = 0;
  unsigned trailing = 0;
  bool asksLength = false;
  bool asksStrides = false;
  /// What its rank is known to be wherever its data is taken; zero where it is not.
  std::set<unsigned> ranks;
};
using TensorUsages = std::map<std::string, TensorUsage>;

class Tensors {
public:
  struct Shape {
    std::string name;
    SymbolOrigin origin = SymbolOrigin::Opaque;
    /// All are 64 bits wide. With a known rank, `leading` has them all.
    std::vector<Term> leading;
    /// The product of the dimensions that nothing names; null if the rank is known.
    Term rest;
    /// The last first.
    std::vector<Term> trailing;
    Term rank;
    Term length;
    /// The length is known to go with the sizes, and to be what the code means.
    bool hasLength = false;
  };

  struct Tensor {
    std::shared_ptr<Shape> shape;
    Value data;
    Term isContiguous;
    std::map<int64_t, Term> strides;
  };

  /// `expected` is what an earlier run has noted in `noted`.
  Tensors(HostMachine& machine, const TensorUsages& expected, TensorUsages& noted)
      : machine_(machine), expected_(expected), noted_(noted) {}

  /// The tensor that a variable or a temporary holds. An unknown one gets that name.
  Tensor& at(const Value& holder, const std::string& name);
  /// A value of type `at::Tensor`.
  Value make(Tensor tensor);
  Value newStorage(const Position& place);
  std::shared_ptr<Shape> shapeOf(std::vector<Term> sizes);

  /// Null for a dimension that it cannot have.
  Term sizeOf(Shape& shape, int64_t dimension);
  Term strideOf(Tensor& tensor, int64_t dimension);
  Term lengthOf(const Shape& shape);
  Term contiguityOf(Tensor& tensor);
  /// Gives the storage its length, where that is known. `rank` is what an accessor says.
  Value dataOf(Tensor& tensor, unsigned elementBytes, unsigned rank = 0);

  /// The array that `sizes()` refers to, and the way back.
  Value listOf(std::shared_ptr<Shape> shape);
  std::shared_ptr<Shape> listedBy(const Value& list) const;

private:
  std::shared_ptr<Shape> unknownShape(const std::string& name, SymbolOrigin origin);
  Term newSize(const Shape& shape, const llvm::Twine& text);
  bool holdsHere(const Term& condition) const;
  bool isKnownContiguous(const Tensor& tensor) const;

  HostMachine& machine_;
  const TensorUsages& expected_;
  TensorUsages& noted_;
  std::map<ObjectId, Tensor> tensors_;
  std::map<ObjectId, std::shared_ptr<Shape>> lists_;
  /// The arms of a dispatch see one storage with elements of different sizes, and so with different lengths.
  std::map<std::pair<ObjectId, unsigned>, Value> typedStorages_;
};

/// 1 for none.
Term productOf(llvm::ArrayRef<Term> sizes);

} // namespace cudalint
