#include "frontend/host/models/Tensors.h"

namespace cudalint {
namespace {

constexpr unsigned kHighestRank = 8;

Term count(uint64_t value) { return Term::constant(value, 64); }

} // namespace

Term productOf(llvm::ArrayRef<Term> sizes) {
  Term product = sizes.empty() ? count(1) : sizes.consume_front();
  for (const Term& size : sizes)
    product = product * size;
  return product;
}

Term Tensors::newSize(const Shape& shape, const llvm::Twine& text) {
  return machine_.store.unknown(machine_.context.LongLongTy, (shape.name + "." + text).str(), shape.origin)
      .term;
}

std::shared_ptr<Tensors::Shape> Tensors::shapeOf(std::vector<Term> sizes) {
  const Term length = productOf(sizes);
  const Term rank = count(sizes.size());
  // An empty tensor is there for another function to resize.
  return std::make_shared<Shape>(
      Shape{.leading = std::move(sizes), .rank = rank, .length = length, .hasLength = length.value() != 0});
}

std::shared_ptr<Tensors::Shape> Tensors::unknownShape(const std::string& name, SymbolOrigin origin) {
  const auto known = expected_.find(name);
  const TensorUsage usage = known == expected_.end() ? TensorUsage() : known->second;
  const unsigned rank = usage.ranks.size() == 1 ? *usage.ranks.begin() : 0;
  const bool hasRank = rank != 0 && rank >= std::max(usage.leading, usage.trailing);
  auto shape = std::make_shared<Shape>(Shape{.name = name, .origin = origin});
  shape->rank = machine_.store.newSymbol(name + ".dim()", 64, SymbolOrigin::Opaque);
  for (unsigned index = 0; index < (hasRank ? rank : usage.leading); ++index)
    shape->leading.push_back(newSize(*shape, "size(" + llvm::Twine(index) + ")"));
  if (hasRank) {
    shape->length = productOf(shape->leading);
    shape->hasLength = true;
    return shape;
  }
  for (unsigned index = 1; index <= usage.trailing; ++index)
    shape->trailing.push_back(newSize(*shape, "size(-" + llvm::Twine(index) + ")"));
  const bool hasSizes = usage.leading + usage.trailing != 0;
  shape->rest = newSize(*shape, hasSizes ? "size(...)" : "numel()");
  // `size(1)` and `size(-1)` may well be one dimension.
  const bool mayOverlap = usage.trailing != 0 && usage.leading > 1;
  shape->length = mayOverlap ? newSize(*shape, "numel()")
                             : productOf(llvm::to_vector(llvm::concat<const Term>(
                                   shape->leading, llvm::ArrayRef(shape->rest), shape->trailing)));
  shape->hasLength = usage.asksLength && !mayOverlap;
  return shape;
}

Tensors::Tensor& Tensors::at(const Value& holder, const std::string& name) {
  Value description = machine_.memory.loadPointer(holder, name);
  if (!description.isAddress()) {
    description = machine_.store.unknown(machine_.context.VoidPtrTy, name);
    machine_.memory.storePointer(holder, description);
  }
  const auto [known, isNew] = tensors_.try_emplace(description.object);
  if (isNew) {
    const Object& variable = machine_.memory.objectAt(holder);
    const bool isGiven = variable.isParameter || machine_.memory.objectAt(description).isParameter;
    const std::string own = variable.isParameter && holder.term.value() == 0 && variable.buffer.name != "this"
                                ? variable.buffer.name
                                : name;
    known->second = {.shape = unknownShape(own, isGiven ? SymbolOrigin::Parameter : SymbolOrigin::Opaque),
                     .data = machine_.store.unknown(machine_.context.VoidPtrTy, own)};
  }
  return known->second;
}

Value Tensors::make(Tensor tensor) {
  const Value description = machine_.store.unknown(machine_.context.VoidPtrTy, "");
  tensors_[description.object] = std::move(tensor);
  return {.kind = Value::Kind::Aggregate, .members = {{0, description}}};
}

Value Tensors::newStorage(const Position& place) {
  return machine_.store.create({.buffer = {.allocatedAt = place}, .isHeap = true});
}

Term Tensors::sizeOf(Shape& shape, int64_t dimension) {
  if (dimension >= kHighestRank || dimension < -int64_t{kHighestRank}) return {};
  const auto distance = static_cast<unsigned>(dimension < 0 ? -dimension : dimension + 1);
  if (!shape.name.empty()) {
    unsigned& named = dimension < 0 ? noted_[shape.name].trailing : noted_[shape.name].leading;
    named = std::max(named, distance);
  }
  if (!shape.rest)
    return distance > shape.leading.size()
               ? Term()
               : shape.leading[dimension < 0 ? shape.leading.size() - distance : dimension];
  std::vector<Term>& sizes = dimension < 0 ? shape.trailing : shape.leading;
  // Only a run that could not foresee this gets here, and its length leaves these out.
  shape.hasLength &= distance <= sizes.size();
  while (sizes.size() < distance)
    sizes.push_back(newSize(shape, "size(" + llvm::Twine(dimension) + ")"));
  return sizes[distance - 1];
}

Term Tensors::lengthOf(const Shape& shape) {
  if (!shape.name.empty()) noted_[shape.name].asksLength = true;
  return shape.length;
}

bool Tensors::holdsHere(const Term& condition) const {
  return followFrom(condition, machine_.path.state().facts);
}

Term Tensors::contiguityOf(Tensor& tensor) {
  if (!tensor.isContiguous)
    tensor.isContiguous =
        machine_.store.newSymbol(tensor.shape->name + ".is_contiguous()", 1, SymbolOrigin::Opaque);
  return tensor.isContiguous;
}

bool Tensors::isKnownContiguous(const Tensor& tensor) const {
  return tensor.isContiguous && (tensor.isContiguous.value() == 1 || holdsHere(tensor.isContiguous));
}

Term Tensors::strideOf(Tensor& tensor, int64_t dimension) {
  Shape& shape = *tensor.shape;
  if (isKnownContiguous(tensor) && dimension == -1) return count(1);
  if (isKnownContiguous(tensor) && !shape.rest && sizeOf(shape, dimension))
    return productOf(llvm::ArrayRef(shape.leading)
                         .drop_front((dimension < 0 ? dimension + shape.leading.size() : dimension) + 1));
  // Nothing ties it to the sizes, so it may lead past their product.
  if (!shape.name.empty()) noted_[shape.name].asksStrides = true;
  Term& stride = tensor.strides[dimension];
  if (!stride) stride = newSize(shape, "stride(" + llvm::Twine(dimension) + ")");
  return stride;
}

Value Tensors::dataOf(Tensor& tensor, unsigned elementBytes, unsigned rank) {
  const Shape& shape = *tensor.shape;
  bool hasGaps = !tensor.strides.empty();
  if (!shape.name.empty()) {
    for (unsigned candidate = 1; candidate <= kHighestRank && rank == 0; ++candidate)
      if (holdsHere(Term::binary(TermOp::Equal, shape.rank, count(candidate)))) rank = candidate;
    noted_[shape.name].ranks.insert(rank);
    const auto usage = expected_.find(shape.name);
    hasGaps |= usage != expected_.end() && usage->second.asksStrides;
  }
  if (!shape.hasLength || hasGaps || elementBytes == 0) return tensor.data;
  const auto [typed, isNew] = typedStorages_.try_emplace({tensor.data.object, elementBytes});
  if (isNew) {
    Object storage = machine_.memory.objectAt(tensor.data);
    storage.published.reset();
    storage.buffer.bytes = shape.length * count(elementBytes);
    typed->second = machine_.store.create(std::move(storage));
  }
  return typed->second;
}

Value Tensors::listOf(std::shared_ptr<Shape> shape) {
  Value list = machine_.store.unknown(machine_.context.VoidPtrTy, shape->name + ".sizes()");
  lists_[list.object] = std::move(shape);
  return list;
}

std::shared_ptr<Tensors::Shape> Tensors::listedBy(const Value& list) const {
  const auto found = lists_.find(list.object);
  return found == lists_.end() || list.term.value() != 0 ? nullptr : found->second;
}

} // namespace cudalint
