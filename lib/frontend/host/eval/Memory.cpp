#include "frontend/host/eval/Memory.h"

#include "frontend/host/Layout.h"
#include "frontend/index/Spelling.h"

namespace cudalint {
namespace {

/// Any other value is a default, which the program may well run with.
bool isPlaceholder(const Value& value, clang::QualType type) {
  if (value.kind == Value::Kind::Pointer) return !value.isAddress();
  return value.isInteger() &&
         (value.term.value() == 0 || (type->isSignedIntegerType() && value.term.signedValue() == -1));
}

} // namespace

HostMemory::HostMemory(const LinkedUnits& units, Store& store, HostPath& path, HostStack& stack)
    : units_(units), context_(units.own().context()), store_(store), path_(path), stack_(stack) {}

Value HostMemory::newVariable(const std::string& name, clang::QualType type, const Position& position) {
  const unsigned bytes = byteSizeOf(type, context_);
  return store_.create(
      {.buffer = {name, BufferKind::Host, bytes != 0 ? Term::constant(bytes, 64) : Term(), position},
       .isHeap = type->isArrayType(),
       .isLocalPointer = type->isPointerType(),
       .writtenAfter = unseenFunctions_});
}

Value HostMemory::temporaryHolding(const Value& value, clang::QualType type) {
  Value address = newVariable("", type);
  store(address, value, type);
  return address;
}

Value HostMemory::allocate(BufferKind kind, const Value& bytes, const clang::Expr& site) {
  // A helper's own line would be the same for all the buffers that it allocates.
  const bool isInHelper = stack_.frames.size() > 1 && stack_.top().function->getReturnType()->isPointerType();
  return store_.create(
      {.buffer = {.kind = kind,
                  .bytes = bytes.isInteger() ? bytes.term.resized(64, false) : Term(),
                  .allocatedAt = isInHelper ? stack_.top().callSite : units_.positionOf(site)},
       .isHeap = true});
}

void HostMemory::release(const Value& address) {
  ObjectMap& objects = path_.state().objects;
  if (objects.find(address.object)) objects.slotOf(address.object) = nullptr;
}

void HostMemory::forget(const Value& address) {
  if (objectAt(address).standsFor.empty()) return store_.forget(path_.state(), address.object);
  store_.forgetReached(path_.state(), address);
}

bool HostMemory::mayHaveBeenSet(const Object& object) const {
  const bool isWithinReach = object.variable ? !object.variable->getType().isConstant(context_)
                                             : object.isExternal || (object.isExposed && !object.isHeap);
  return isWithinReach && object.writtenAfter != unseenFunctions_;
}

Value HostMemory::read(const Value& address, const clang::Expr& place) {
  observer_->onRead(address, place);
  // A library's name for a member of its own would mean nothing to the user.
  const bool isVariable =
      address.isAddress() && (llvm::isa<clang::DeclRefExpr>(place) ||
                              (!stack_.frames.empty() && !units_.isUserCode(*stack_.top().function)));
  const std::string name = isVariable ? objectAt(address).buffer.name : briefTextOf(place, units_.of(place));
  Value value = load(address, place.getType(), name);
  if (store_.isStrict()) {
    // A library may change its own variables, such as `optind`, in any call.
    const Object& object = objectAt(address);
    const bool isLibrarys = object.variable && !object.isFixed && !units_.isUserCode(*object.variable);
    return isLibrarys || place.getType().isVolatileQualified() ? Value{} : value;
  }
  // `data = nullptr; count = 0; load();` with that function in another file.
  if (isPlaceholder(value, place.getType()) &&
      (place.getType().isVolatileQualified() || mayHaveBeenSet(objectAt(address)))) {
    value = store_.unknown(place.getType(), name);
    store(address, value, place.getType());
  }
  return value;
}

void HostMemory::write(const Value& address, const Value& value, const clang::Expr& place) {
  observer_->onWrite(address, value, place);
  objectAt(address).writtenAfter = unseenFunctions_;
  const bool hasName = llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(place.IgnoreParens());
  store(address, hasName ? labelled(value, briefTextOf(place, units_.of(place))) : value, place.getType());
}

Value HostMemory::load(const Value& address, clang::QualType type, const std::string& name) {
  return store_.load(path_.state(), address, type, name);
}

Value HostMemory::loadPointer(const Value& address, const std::string& name) {
  return load(address, context_.VoidPtrTy, name);
}

void HostMemory::store(const Value& address, const Value& value, clang::QualType type) {
  store_.store(path_.state(), address, value, type);
}

void HostMemory::storePointer(const Value& address, const Value& pointer) {
  store(address, pointer, context_.VoidPtrTy);
}

Value HostMemory::unknown(const clang::Expr& expression) {
  const clang::QualType type = expression.getType();
  if (type.isNull() || type->isVoidType() || type->isDependentType()) return {};
  return store_.unknown(expression.isGLValue() ? context_.VoidPtrTy : type,
                        briefTextOf(expression, units_.of(expression)));
}

Value HostMemory::labelled(Value value, const std::string& name) {
  if (name.empty()) return value;
  if (value.isAddress() && objectAt(value).buffer.name.empty()) objectAt(value).buffer.name = name;
  if (value.isInteger()) value.term = store_.named(value.term, name);
  return value;
}

} // namespace cudalint
