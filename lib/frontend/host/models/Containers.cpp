// Vectors, iterators, smart pointers and strings. Each is modelled as the pointer that it starts with, and a
// vector's is followed by its count.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

/// Goes by the allocator, since the methods belong to a base that host and device vectors share.
BufferKind memoryOfVector(clang::QualType type) {
  const clang::QualType allocator = templateArgumentOf(type, 1);
  const clang::CXXRecordDecl* record = (allocator.isNull() ? type : allocator)->getAsCXXRecordDecl();
  return llvm::StringSwitch<BufferKind>(record ? record->getName() : "")
      .Cases({"allocator", "host_vector"}, BufferKind::Host)
      .Cases({"device_allocator", "device_vector"}, BufferKind::Device)
      .Default(BufferKind::Unknown);
}

const clang::CXXMethodDecl& methodOf(const ApiCall& call) {
  return llvm::cast<clang::CXXMethodDecl>(*call.function);
}

Term elementBytesOf(const HostMachine& machine, clang::QualType vector) {
  return Term::constant(byteSizeOf(templateArgumentOf(vector, 0), machine.context), 64);
}

Value sizeOfVector(HostMachine& machine, const Value& vector, const std::string& name = "size") {
  return machine.memory.load(vector.advanced(kVectorSizeOffset), machine.context.getSizeType(), name);
}

/// Returns the new data.
Value reallocate(HostMachine& machine, const ApiCall& call, clang::QualType type, const Value& size) {
  HostMemory& memory = machine.memory;
  const clang::QualType sizeType = machine.context.getSizeType();
  const Value count = size.isInteger() ? size : machine.store.unknown(sizeType, "size");
  Value data = memory.allocate(memoryOfVector(type),
                               Value::integer(count.term * elementBytesOf(machine, type)), call.site);
  memory.storePointer(call.self, memory.labelled(data, memory.objectAt(call.self).buffer.name));
  memory.store(call.self.advanced(kVectorSizeOffset), count, sizeType);
  return data;
}

ApiResult constructVector(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::QualType sizeType = machine.context.getSizeType();
  const clang::Expr* first = call.operands.empty() ? nullptr : call.operands[0];
  const auto* list =
      llvm::dyn_cast_or_null<clang::CXXStdInitializerListExpr>(first ? first->IgnoreImplicit() : nullptr);
  const clang::ConstantArrayType* array =
      list ? machine.context.getAsConstantArrayType(list->getSubExpr()->getType()) : nullptr;
  Value size;
  if (!first)
    size = machine.arithmetic.zeroOf(sizeType);
  else if (call.arguments[0].isInteger())
    size = machine.arithmetic.convert(call.arguments[0], first->getType(), sizeType);
  else if (isVector(first->getType()->getAsCXXRecordDecl()))
    size = sizeOfVector(machine, call.arguments[0]);
  else if (array)
    size = Value::integer(Term::constant(array->getZExtSize(), 64));
  const Value data = reallocate(machine, call, call.site.getType(), size);
  if (machine.store.isStrict() && first && first->isXValue() && !array)
    machine.memory.forget(call.arguments[0]);
  if (array) {
    const clang::Expr& elements = *list->getSubExpr();
    machine.memory.store(data, machine.memory.read(call.arguments[0].memberAt(0), elements),
                         elements.getType());
  }
  return Value{};
}

/// The vector that a method is called on.
struct Vector {
  HostMachine& machine;
  clang::QualType type;
  Value data;
  Term size;

  Value addressAt(const Term& index) const { return data.advanced(index * elementBytesOf(machine, type)); }
};

template <Value (*Method)(const Vector&, const ApiCall&)>
ApiResult onVector(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  if (machine.store.isStrict() && !methodOf(call).isConst() && !call.self.isAddress())
    machine.store.forgetShared(machine.path.state());
  if (!methodOf(call).isInstance() || !call.self.isAddress()) return Value{};
  const clang::QualType type = methodOf(call).getFunctionObjectParameterType();
  const std::string name = machine.memory.objectAt(call.self).buffer.name;
  const Value size = sizeOfVector(machine, call.self, name + ".size()");
  const Value data = machine.memory.loadPointer(call.self, name);
  if (!size.isInteger() || data.kind != Value::Kind::Pointer) return Value{};
  if (data.isAddress() && machine.memory.objectAt(data).buffer.kind == BufferKind::Unknown)
    machine.memory.objectAt(data).buffer.kind = memoryOfVector(type);
  return Method({machine, type, data, size.term}, call);
}

Value asIterator(const Value& pointer, const clang::Expr& site) {
  if (!site.isPRValue() || !site.getType()->isRecordType()) return pointer;
  return {.kind = Value::Kind::Aggregate, .members = {{0, pointer}}};
}

/// An element of a device vector is reached through a proxy that copies.
bool isDirect(const Vector& vector, const ApiCall& call) {
  return call.site.isGLValue() && memoryOfVector(vector.type) != BufferKind::Device;
}

Value sizeOf(const Vector& vector, const ApiCall&) { return Value::integer(vector.size); }
Value isEmpty(const Vector& vector, const ApiCall&) { return Value::integer(~vector.size.isNonZero()); }
Value beginOf(const Vector& vector, const ApiCall& call) { return asIterator(vector.data, call.site); }
Value endOf(const Vector& vector, const ApiCall& call) {
  return asIterator(vector.addressAt(vector.size), call.site);
}
Value frontOf(const Vector& vector, const ApiCall& call) {
  return isDirect(vector, call) ? vector.data : Value{};
}
Value keep(const Vector&, const ApiCall&) { return {}; }

Value elementOf(const Vector& vector, const ApiCall& call) {
  const Value& index = call.arguments[0];
  return isDirect(vector, call) && index.isInteger() ? vector.addressAt(index.term.resized(64, false))
                                                     : Value{};
}

Value resize(const Vector& vector, const ApiCall& call) {
  reallocate(vector.machine, call, vector.type, call.arguments[0]);
  return {};
}

/// The vector's own copy of an element is not followed, nor is a move out of it.
void takeIn(const Vector& vector, const ApiCall& call) {
  for (const auto [argument, operand] : llvm::zip(call.arguments, call.operands)) {
    if (!operand->getType()->isPointerType() && !operand->getType()->isRecordType()) continue;
    vector.machine.memory.expose(argument);
    if (operand->isXValue() || call.name == "swap") vector.machine.memory.forget(argument);
  }
}

Value append(const Vector& vector, const ApiCall& call) {
  takeIn(vector, call);
  reallocate(vector.machine, call, vector.type, Value::integer(vector.size + Term::constant(1, 64)));
  return {};
}

Value assign(const Vector& vector, const ApiCall& call) {
  const bool isCopy = isVector(call.function->getParamDecl(0)->getType()->getPointeeCXXRecordDecl());
  reallocate(vector.machine, call, vector.type,
             isCopy ? sizeOfVector(vector.machine, call.arguments[0]) : Value{});
  return {};
}

Value changeSomehow(const Vector& vector, const ApiCall& call) {
  if (methodOf(call).isConst()) return {};
  takeIn(vector, call);
  reallocate(vector.machine, call, vector.type, {});
  return {};
}

/// A proxy may write to any element of a device vector, and so may what `back` returns.
template <Value (*Method)(const Vector&, const ApiCall&)>
ApiResult onElement(const ModelContext& context, const ApiCall& call) {
  ApiResult element = onVector<Method>(context, call);
  if (!element->isAddress() && call.self.isAddress() && !methodOf(call).isConst())
    context.contents.overwrite(context.machine.memory.loadPointer(call.self));
  return element;
}

// Iterators and smart pointers

Value heldPointer(HostMemory& memory, const Value& self) {
  const std::string name = memory.objectAt(self).buffer.name;
  return memory.labelled(memory.loadPointer(self, name), name);
}

ApiResult hold(const ModelContext& context, const ApiCall& call) {
  if (!call.self.isAddress()) return std::nullopt;
  // The evaluator copies an object of any class.
  const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(call.function);
  if (constructor && constructor->isCopyOrMoveConstructor()) return std::nullopt;
  HostMemory& memory = context.machine.memory;
  const bool takesPointer =
      !call.arguments.empty() && call.function->getParamDecl(0)->getType()->isPointerType();
  memory.storePointer(
      call.self,
      takesPointer ? memory.labelled(call.arguments[0], memory.objectAt(call.self).buffer.name) : Value{});
  return Value{};
}

ApiResult dereference(const ModelContext& context, const ApiCall& call) {
  if (!call.self.isAddress()) return std::nullopt;
  Value pointer = heldPointer(context.machine.memory, call.self);
  if (context.machine.store.isStrict() && call.name == "release")
    context.machine.memory.storePointer(call.self, Value::pointer(kNullObject));
  return pointer;
}

ApiResult subscript(const ModelContext& context, const ApiCall& call) {
  if (!call.self.isAddress() || !call.arguments[0].isInteger()) return std::nullopt;
  const Term stride = Term::constant(byteSizeOf(call.site.getType(), context.machine.context), 64);
  return heldPointer(context.machine.memory, call.self)
      .advanced(call.arguments[0].term.resized(64, true) * stride);
}

ApiResult increment(const ModelContext& context, const ApiCall& call) {
  if (!call.self.isAddress()) return std::nullopt;
  HostMachine& machine = context.machine;
  const clang::QualType pointer = templateArgumentOf(methodOf(call).getFunctionObjectParameterType(), 0);
  const unsigned stride = byteSizeOf(pointer.isNull() ? pointer : pointer->getPointeeType(), machine.context);
  machine.memory.storePointer(call.self, heldPointer(machine.memory, call.self).advanced(stride));
  return call.self;
}

// A string is known only while it is a copy of text that cannot change, such as `argv[1]`.

ApiResult constructString(const ModelContext& context, const ApiCall& call) {
  HostMemory& memory = context.machine.memory;
  const bool takesAll =
      call.operands.size() == 1 || llvm::isa<clang::CXXDefaultArgExpr>(call.operands[1]->IgnoreImplicit());
  if (!takesAll || !call.operands[0]->getType()->isPointerType() ||
      !memory.objectAt(call.arguments[0]).isReadOnly)
    return std::nullopt;
  memory.storePointer(call.self, call.arguments[0]);
  return Value{};
}

ApiResult charactersOf(const ModelContext& context, const ApiCall& call) {
  const Value text = context.machine.memory.loadPointer(call.self);
  return context.machine.memory.objectAt(text).isReadOnly ? ApiResult(text) : std::nullopt;
}

} // namespace

const ApiTable& vectorMethods() {
  static const ApiTable kTable{
      {"constructor", 0, constructVector},
      {"size", 0, onVector<sizeOf>},
      {"empty", 0, onVector<isEmpty>},
      {"{data,begin,cbegin}", 0, onVector<beginOf>},
      {"{end,cend}", 0, onVector<endOf>},
      {"front", 0, onElement<frontOf>},
      {"back", 0, onElement<keep>},
      {"{operator\\[\\],at}", 1, onElement<elementOf>},
      {"reserve", 0, onVector<keep>},
      {"{resize,assign}", 1, onVector<resize>},
      {"{push,emplace}_back", 0, onVector<append>},
      {"operator=", 1, onVector<assign>},
      {"*", 0, onVector<changeSomehow>},
  };
  return kTable;
}

const ApiTable& pointerMethods() {
  static const ApiTable kTable{
      {"{constructor,reset}", 0, hold},
      {"{get,release,operator\\*,operator->}", 0, dereference},
      {"operator\\[\\]", 1, subscript},
      {"operator++", 0, increment},
  };
  return kTable;
}

const ApiTable& stringMethods() {
  static const ApiTable kTable{
      {"constructor", 1, constructString},
      {"c_str", 0, charactersOf},
  };
  return kTable;
}

} // namespace cudalint
