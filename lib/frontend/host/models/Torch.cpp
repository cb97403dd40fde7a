// PyTorch's functions that make a tensor or tell its shape. They go by names and by the layouts of
// `at::Tensor`, `ArrayRef` and the accessors, which the real headers and the stand-ins share.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"
#include "frontend/index/Spelling.h"

#include <llvm/ADT/SetOperations.h>

namespace cudalint {
namespace {

using Tensor = Tensors::Tensor;
using SharedShape = std::shared_ptr<Tensors::Shape>;

constexpr unsigned kListLengthOffset = 8;
constexpr unsigned kLongestShape = 8;

Value pairOf(const Value& pointer, const Term& length) {
  return {.kind = Value::Kind::Aggregate,
          .members = {{0, pointer}, {kListLengthOffset, Value::integer(length)}}};
}

ApiResult integerOrNothing(const Term& term) { return term ? ApiResult(Value::integer(term)) : std::nullopt; }

/// The tensor that a method is called on, or else the first argument.
Tensor* subjectOf(const ModelContext& context, const ApiCall& call) {
  const auto* member = llvm::dyn_cast<clang::CXXMemberCallExpr>(&call.site);
  if (!member && call.operands.empty()) return nullptr;
  const clang::Expr& operand = member ? *member->getImplicitObjectArgument() : *call.operands[0];
  const Value& holder = member ? call.self : call.arguments[0];
  if (!holder.isAddress()) return nullptr;
  return &context.tensors.at(holder,
                             briefTextOf(*operand.IgnoreImplicit(), context.machine.units.of(operand)));
}

template <ApiResult (*Method)(const ModelContext&, const ApiCall&, Tensor&)>
ApiResult onTensor(const ModelContext& context, const ApiCall& call) {
  Tensor* tensor = subjectOf(context, call);
  return tensor ? Method(context, call, *tensor) : std::nullopt;
}

/// From an `IntArrayRef`. A size of -1 stands for what is left of `length`.
SharedShape shapeIn(const ModelContext& context, const Value& list, const Term& length = {}) {
  if (SharedShape same = context.tensors.listedBy(list.memberAt(0))) return same;
  const std::optional<uint64_t> rank = list.memberAt(kListLengthOffset).term.value();
  if (!rank || *rank > kLongestShape || (*rank != 0 && !list.memberAt(0).isAddress())) return nullptr;
  std::vector<Term> sizes;
  sizes.reserve(*rank);
  for (unsigned index = 0; index < *rank; ++index)
    sizes.push_back(
        context.machine.memory
            .load(list.memberAt(0).advanced(index * sizeof(int64_t)), context.machine.context.LongTy, "size")
            .term);
  if (const auto open = llvm::find_if(sizes, [](const Term& size) { return size.signedValue() == -1; });
      open != sizes.end()) {
    if (!length) return nullptr;
    *open = Term::constant(1, 64);
    *open = Term::binary(TermOp::SDiv, length, productOf(sizes));
  }
  return context.tensors.shapeOf(std::move(sizes));
}

Value allocate(const ModelContext& context, const ApiCall& call, SharedShape shape,
               const Term& isContiguous) {
  return context.tensors.make(
      {.shape = std::move(shape),
       .data = context.tensors.newStorage(context.machine.units.positionOf(call.site)),
       .isContiguous = isContiguous});
}

ApiResult makeTensor(const ModelContext& context, const ApiCall& call) {
  SharedShape shape = shapeIn(context, call.arguments[0]);
  return shape ? ApiResult(allocate(context, call, std::move(shape), Term::boolean(true))) : std::nullopt;
}

ApiResult makeAlike(const ModelContext& context, const ApiCall& call, Tensor& model) {
  return call.site.isPRValue() ? ApiResult(allocate(context, call, model.shape, model.isContiguous))
                               : std::nullopt;
}

/// It may be the same storage or a copy, so nothing is known of where it lies.
ApiResult convert(const ModelContext& context, const ApiCall& call, Tensor& tensor) {
  const bool packs =
      call.name == "contiguous" && (call.operands.empty() || call.operands[0]->isDefaultArgument());
  return context.tensors.make(
      {.shape = tensor.shape,
       .data = context.machine.store.unknown(context.machine.context.VoidPtrTy, tensor.shape->name),
       .isContiguous = packs ? Term::boolean(true) : tensor.isContiguous});
}

ApiResult view(const ModelContext& context, const ApiCall& call, Tensor& tensor) {
  SharedShape shape = shapeIn(context, call.arguments.back(), tensor.shape->length);
  if (!shape) return std::nullopt;
  const SymbolSet ofLength = tensor.shape->length.symbols();
  if (llvm::set_intersects(shape->length.symbols(), ofLength)) context.tensors.lengthOf(*tensor.shape);
  return context.tensors.make(
      {.shape = std::move(shape), .data = tensor.data, .isContiguous = tensor.isContiguous});
}

Value itself(const ModelContext& context, const ApiCall& call) {
  return call.site.isGLValue() ? call.self : context.machine.memory.load(call.self, call.site.getType());
}

/// These methods are `const`, and change the shape all the same.
ApiResult reshapeInPlace(const ModelContext& context, const ApiCall& call) {
  const ApiResult resized = call.name == "resize_" ? makeTensor(context, call) : std::nullopt;
  context.machine.memory.storePointer(
      call.self,
      resized ? resized->memberAt(0) : context.machine.store.unknown(context.machine.context.VoidPtrTy, ""));
  return itself(context, call);
}

ApiResult size(const ModelContext& context, const ApiCall& call, Tensor& tensor) {
  const std::optional<int64_t> dimension = call.arguments.back().term.signedValue();
  if (!dimension) return std::nullopt;
  return integerOrNothing(call.name == "size" ? context.tensors.sizeOf(*tensor.shape, *dimension)
                                              : context.tensors.strideOf(tensor, *dimension));
}

ApiResult length(const ModelContext& context, const ApiCall&, Tensor& tensor) {
  return Value::integer(context.tensors.lengthOf(*tensor.shape));
}

ApiResult rank(const ModelContext&, const ApiCall&, Tensor& tensor) {
  return Value::integer(tensor.shape->rank);
}

ApiResult sizes(const ModelContext& context, const ApiCall&, Tensor& tensor) {
  return pairOf(context.tensors.listOf(tensor.shape), tensor.shape->rank);
}

ApiResult strides(const ModelContext& context, const ApiCall&, Tensor& tensor) {
  constexpr int64_t kAnyDimension = INT64_MAX;
  context.tensors.strideOf(tensor, kAnyDimension);
  return std::nullopt;
}

ApiResult isContiguous(const ModelContext& context, const ApiCall& call, Tensor& tensor) {
  if (!call.operands.empty() && !call.operands[0]->isDefaultArgument()) return std::nullopt;
  return Value::integer(context.tensors.contiguityOf(tensor));
}

ApiResult data(const ModelContext& context, const ApiCall& call, Tensor& tensor) {
  if (!call.site.getType()->isPointerType()) return std::nullopt;
  Value pointer = context.tensors.dataOf(
      tensor, byteSizeOf(call.site.getType()->getPointeeType(), context.machine.context));
  const clang::Expr& holder = *llvm::cast<clang::CXXMemberCallExpr>(call.site).getImplicitObjectArgument();
  return context.machine.memory.labelled(
      pointer, briefTextOf(*holder.IgnoreImplicit(), context.machine.units.of(holder)));
}

/// An accessor is right or wrong whatever the strides, so they are taken to be those of a contiguous tensor.
ApiResult accessor(const ModelContext& context, const ApiCall& call, Tensor& tensor) {
  const std::vector<ScalarMember> fields = scalarsOf(call.site.getType(), context.machine.context);
  if (fields.size() % 2 != 1 || !fields[0].type->isPointerType()) return std::nullopt;
  const unsigned dimensions = fields.size() / 2;
  std::vector<Term> extents;
  for (unsigned index = 0; index < dimensions; ++index)
    if (!extents.emplace_back(context.tensors.sizeOf(*tensor.shape, index))) return std::nullopt;
  // PyTorch refuses a 32-bit accessor to a tensor that needs more.
  if (fields.size() > 1 && context.machine.context.getIntWidth(fields[1].type) == 32)
    context.machine.path.state().assume(
        Term::binary(TermOp::ULess, productOf(extents), Term::constant(uint64_t{1} << 31, 64)));
  Value packed{.kind = Value::Kind::Aggregate};
  packed.members.push_back(
      {fields[0].offset,
       context.tensors.dataOf(tensor, byteSizeOf(fields[0].type->getPointeeType(), context.machine.context),
                              dimensions)});
  for (const auto [index, field] : llvm::enumerate(llvm::drop_begin(fields))) {
    const Term value = index < dimensions
                           ? extents[index]
                           : productOf(llvm::ArrayRef(extents).drop_front(index - dimensions + 1));
    packed.members.push_back(
        {field.offset, Value::integer(value.resized(context.machine.context.getIntWidth(field.type), true))});
  }
  return packed;
}

ApiResult constructList(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::QualType given = call.operands[0]->getType();
  const clang::CXXRecordDecl* record = given->getAsCXXRecordDecl();
  Value list;
  if (call.arguments.size() != 1) return std::nullopt;
  if (isVector(record))
    list = machine.memory.load(call.arguments[0], given);
  else if (record && record->getName() == "initializer_list")
    list = call.operands[0]->isGLValue() ? machine.memory.load(call.arguments[0], given) : call.arguments[0];
  else if (given->isIntegerType())
    list = pairOf(call.arguments[0], Term::constant(1, 64));
  else
    return std::nullopt;
  machine.memory.store(call.self, list, call.site.getType());
  return Value{};
}

ApiResult elementOfList(const ModelContext& context, const ApiCall& call) {
  const SharedShape shape = context.tensors.listedBy(context.machine.memory.loadPointer(call.self));
  std::optional<int64_t> dimension = call.name == "back" ? -1 : 0;
  if (!call.arguments.empty()) dimension = call.arguments[0].term.signedValue();
  const Term extent = shape && dimension ? context.tensors.sizeOf(*shape, *dimension) : Term();
  if (!extent) return std::nullopt;
  return context.machine.memory.temporaryHolding(Value::integer(extent), context.machine.context.LongTy);
}

ApiResult lengthOfList(const ModelContext& context, const ApiCall& call) {
  return context.machine.memory.load(call.self.advanced(kListLengthOffset), call.site.getType(), "size()");
}

bool isOfTorch(const clang::DeclContext& scope) {
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&scope);
  return space && space->getParent()->isTranslationUnit() &&
         llvm::is_contained({"at", "c10", "torch"}, space->getName());
}

const ApiTable& tensorMethods() {
  static const ApiTable kTable{
      {"{size,stride}", 1, onTensor<size>},
      {"numel", 0, onTensor<length>},
      {"{dim,ndimension}", 0, onTensor<rank>},
      {"sizes", 0, onTensor<sizes>},
      {"strides", 0, onTensor<strides>},
      {"is_contiguous", 0, onTensor<isContiguous>},
      {"{data,data_ptr,mutable_data_ptr,const_data_ptr}", 0, onTensor<data>},
      {"*packed_accessor*", 0, onTensor<accessor>},
      {"{contiguous,to,toType,type_as,cuda,detach}", 0, onTensor<convert>},
      {"clone", 0, onTensor<makeAlike>},
      {"{view,reshape}", 1, onTensor<view>},
      {"new_{empty,zeros,ones,full}", 1, makeTensor},
      {"{zero_,fill_,copy_}", 0,
       [](const ModelContext& context, const ApiCall& call) { return ApiResult(itself(context, call)); }},
      {"{t_,transpose_,squeeze_,unsqueeze_,set_,as_strided_,resize_as_}", 0, reshapeInPlace},
      {"resize_", 1, reshapeInPlace},
  };
  return kTable;
}

const ApiTable& tensorFunctions() {
  static const ApiTable kTable{
      {"{empty,zeros,ones,full,rand,randn}", 1, makeTensor},
      {"{empty,zeros,ones,full,rand,randn}_like", 1, onTensor<makeAlike>},
      {"numel", 1, onTensor<length>},
      {"{size,stride}", 2, onTensor<size>},
  };
  return kTable;
}

const ApiTable& listMethods() {
  static const ApiTable kTable{
      {"constructor", 1, constructList},
      {"{operator\\[\\],at,front,back}", 0, elementOfList},
      {"size", 0, lengthOfList},
  };
  return kTable;
}

} // namespace

const ApiTable* torchTableFor(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (!method) return isOfTorch(*function.getDeclContext()) ? &tensorFunctions() : nullptr;
  const clang::CXXRecordDecl& owner = *method->getParent();
  if (!isOfTorch(*owner.getDeclContext()) || !method->isInstance()) return nullptr;
  if (owner.getName() == "Tensor" || owner.getName() == "TensorBase") return &tensorMethods();
  return owner.getName().ends_with("ArrayRef") && !owner.getName().starts_with("Optional") ? &listMethods()
                                                                                           : nullptr;
}

} // namespace cudalint
