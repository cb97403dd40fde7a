// The parts of the C and C++ libraries that sizes and buffers pass through.
#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

using llvm::StringRef;

bool isAnyOf(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
}

/// Goes by the allocator, since the methods belong to a base that host and device vectors share.
BufferKind memoryOfVector(clang::QualType type) {
  const clang::QualType allocator = templateArgumentOf(type, 1);
  const clang::CXXRecordDecl* record = (allocator.isNull() ? type : allocator)->getAsCXXRecordDecl();
  return llvm::StringSwitch<BufferKind>(record ? record->getName() : "")
      .Cases({"allocator", "host_vector"}, BufferKind::Host)
      .Cases({"device_allocator", "device_vector"}, BufferKind::Device)
      .Default(BufferKind::Unknown);
}

/// An iterator or a smart pointer is an aggregate that starts with the pointer.
Value asResult(const Value& pointer, const clang::Expr& site) {
  if (!site.isPRValue() || !site.getType()->isRecordType()) return pointer;
  return {.kind = Value::Kind::Aggregate, .members = {{0, pointer}}};
}

} // namespace

std::optional<Value> Interpreter::callMath(StringRef name, const clang::CallExpr& call, Arguments arguments) {
  const clang::QualType type = call.getType().getUnqualifiedType();
  if (!type->isArithmeticType() || arguments.empty() || arguments.size() > 2) return std::nullopt;
  const auto operand = [&](unsigned index, clang::QualType wanted) {
    const clang::Expr& expression = *call.getArg(index);
    return convert(expression.isGLValue() ? read(arguments[index], expression) : arguments[index],
                   expression.getType(), wanted);
  };
  if (arguments.size() == 2 &&
      isAnyOf(name, {"min", "max", "umin", "umax", "fmin", "fmax", "fminf", "fmaxf"})) {
    const Value first = operand(0, type);
    const Value second = operand(1, type);
    Value chosen;
    if (first.term && second.term) {
      const Term isLess = truthOf(combine(clang::BO_LT, first, type, second, type));
      chosen = first;
      chosen.term = Term::select(name.contains("min") ? isLess : ~isLess, first.term, second.term);
    }
    return call.isGLValue() ? temporaryHolding(chosen, type) : chosen;
  }

  name.consume_back("f");
  if (!isAnyOf(name, {"ceil", "floor", "round", "lround", "sqrt", "pow", "log2"})) return std::nullopt;
  const Value first = operand(0, context_.DoubleTy);
  const Value last = operand(arguments.size() - 1, context_.DoubleTy);
  if (first.kind != Value::Kind::Real || last.kind != Value::Kind::Real) return Value{};
  Term result;
  if (name == "sqrt" || name == "pow")
    result = Term::binary(TermOp::RealPow, first.term, name == "pow" ? last.term : Term::real(0.5));
  else if (name.ends_with("round"))
    result = Term::unary(TermOp::RealFloor, Term::binary(TermOp::RealAdd, first.term, Term::real(0.5)), 64);
  else
    result = Term::unary(name == "ceil"    ? TermOp::RealCeil
                         : name == "floor" ? TermOp::RealFloor
                                           : TermOp::RealLog2,
                         first.term, 64);
  return convert(Value::real(result), context_.DoubleTy, type);
}

std::optional<Value> Interpreter::callLibrary(const clang::FunctionDecl& function,
                                              const clang::CallExpr& call, Arguments arguments) {
  if (!function.getIdentifier() || arguments.empty()) return std::nullopt;
  StringRef name = function.getName();
  name.consume_front("__builtin_");
  const clang::QualType size = context_.getSizeType();
  if (arguments.size() == 1 && isAnyOf(name, {"move", "forward", "addressof", "__addressof", "as_const"}))
    return arguments[0];
  if (name == "swap" && arguments.size() == 2 && call.getArg(0)->isGLValue() && call.getArg(1)->isGLValue()) {
    const Value first = read(arguments[0], *call.getArg(0));
    write(arguments[0], read(arguments[1], *call.getArg(1)), *call.getArg(0));
    write(arguments[1], first, *call.getArg(1));
    return Value{};
  }
  if (name == "expect") return arguments[0];
  if (name == "assume") {
    state_.assume(truthOf(arguments[0]));
    return Value{};
  }
  if (isAnyOf(name, {"atoi", "atol", "atoll", "strtol", "strtoll", "strtoul", "strtoull", "stoi", "stol",
                     "stoll", "stoul", "stoull"}))
    return store_.unknown(call.getType(), "", SymbolOrigin::Input);
  if (name == "malloc" || name == "aligned_alloc") return allocate(BufferKind::Host, arguments.back(), call);
  if (name == "calloc")
    return allocate(BufferKind::Host, combine(clang::BO_Mul, arguments.front(), size, arguments.back(), size),
                    call);
  if (name == "free") return Value{};
  if (std::optional<Value> result = callAlgorithm(name, call, arguments)) return result;
  if (name == "raw_pointer_cast") {
    const Value pointer = call.getArg(0)->isGLValue() ? read(arguments[0], *call.getArg(0)) : arguments[0];
    return pointer.kind == Value::Kind::Aggregate ? pointer.memberAt(0) : pointer;
  }
  if (isAnyOf(name, {"memcpy", "memmove", "memset", "memcmp"}) && arguments.size() == 3) {
    recordHostAccess(EventKind::HostRead, arguments[1], *call.getArg(1), name);
    recordHostAccess(name == "memcmp" ? EventKind::HostRead : EventKind::HostWrite, arguments[0],
                     *call.getArg(0), name);
    if (name == "memcmp") return Value{};
    store_.forget(state_, arguments[0].object);
    return arguments[0];
  }
  if (name == "fread" || name == "fwrite")
    recordHostAccess(name == "fread" ? EventKind::HostWrite : EventKind::HostRead, arguments[0],
                     *call.getArg(0), name);
  if (name == "fread") store_.forget(state_, arguments[0].object);
  return name == "fread" || name == "fwrite" ? Value{} : callMath(name, call, arguments);
}

void Interpreter::resizeVector(const Value& self, clang::QualType type, const Value& size,
                               const clang::Expr& site) {
  const clang::QualType sizeType = context_.getSizeType();
  const Value count = size.isInteger() ? size : store_.unknown(sizeType, "size");
  const Term elementBytes = Term::constant(byteSizeOf(templateArgumentOf(type, 0), context_), 64);
  const Value data = allocate(memoryOfVector(type), Value::integer(count.term * elementBytes), site);
  store_.store(state_, self, labelled(data, self.isAddress() ? store_[self.object].buffer.name : ""),
               context_.VoidPtrTy);
  store_.store(state_, self.advanced(kVectorSizeOffset), count, sizeType);
}

void Interpreter::constructVector(const Value& self, const clang::CXXConstructExpr& construction,
                                  Arguments arguments) {
  const clang::QualType sizeType = context_.getSizeType();
  const clang::Expr* first = arguments.empty() ? nullptr : construction.getArg(0);
  const auto* list =
      llvm::dyn_cast_or_null<clang::CXXStdInitializerListExpr>(first ? first->IgnoreImplicit() : nullptr);
  Value size = first ? Value{} : zeroOf(sizeType);
  if (first && arguments[0].isInteger()) {
    size = convert(arguments[0], first->getType(), sizeType);
  } else if (first && isVector(first->getType()->getAsCXXRecordDecl())) {
    size = store_.load(state_, arguments[0].advanced(kVectorSizeOffset), sizeType, "size");
  } else if (const auto* array =
                 list ? context_.getAsConstantArrayType(list->getSubExpr()->getType()) : nullptr) {
    size = Value::integer(Term::constant(array->getZExtSize(), 64));
  }
  resizeVector(self, construction.getType(), size, construction);
  if (list && list->getSubExpr()->isGLValue()) {
    const clang::Expr& elements = *list->getSubExpr();
    store_.store(state_, store_.load(state_, self, context_.VoidPtrTy, ""),
                 read(evaluate(&elements), elements), elements.getType());
  }
}

Value Interpreter::callVector(const clang::FunctionDecl& method, const clang::Expr& site, const Value& self,
                              Arguments arguments) {
  const auto& member = llvm::cast<clang::CXXMethodDecl>(method);
  if (!member.isInstance() || !self.isAddress()) return {};
  const clang::QualType type = member.getFunctionObjectParameterType();
  const clang::QualType sizeType = context_.getSizeType();
  const std::string name = method.getNameAsString();
  const std::string owner = store_[self.object].buffer.name;
  Value size = store_.load(state_, self.advanced(kVectorSizeOffset), sizeType, owner + ".size()");
  const Value data = store_.load(state_, self, context_.VoidPtrTy, owner);
  const Term elementBytes = Term::constant(byteSizeOf(templateArgumentOf(type, 0), context_), 64);
  if (!size.isInteger() || data.kind != Value::Kind::Pointer) return {};
  if (data.isAddress() && store_[data.object].buffer.kind == BufferKind::Unknown)
    store_[data.object].buffer.kind = memoryOfVector(type);

  if (name == "size") return size;
  if (name == "empty") return Value::integer(~size.term.isNonZero());
  if (isAnyOf(name, {"data", "begin", "cbegin"})) return asResult(data, site);
  if (isAnyOf(name, {"end", "cend"})) return asResult(data.advanced(size.term * elementBytes), site);
  // An element of a device vector is reached through a proxy that copies.
  const bool isDirect = site.isGLValue() && memoryOfVector(type) != BufferKind::Device;
  if (name == "front") return isDirect ? data : Value{};
  if (isAnyOf(name, {"operator[]", "at"}))
    return isDirect && arguments[0].isInteger()
               ? data.advanced(arguments[0].term.resized(64, false) * elementBytes)
               : Value{};
  if (member.isConst() || isAnyOf(name, {"reserve", "back"})) return {};

  Value newSize;
  if (isAnyOf(name, {"resize", "assign"}) && arguments[0].isInteger()) newSize = arguments[0];
  if (isAnyOf(name, {"push_back", "emplace_back"}))
    newSize = Value::integer(size.term + Term::constant(1, 64));
  if (name == "operator=" && isVector(method.getParamDecl(0)->getType()->getPointeeCXXRecordDecl()))
    newSize = store_.load(state_, arguments[0].advanced(kVectorSizeOffset), sizeType, "size");
  resizeVector(self, type, newSize, site);
  return {};
}

} // namespace cudalint
