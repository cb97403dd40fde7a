// Copies and fills.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"
#include "frontend/index/Spelling.h"

namespace cudalint {
namespace {

clang::QualType pointeeAsWritten(const clang::Expr& pointer) {
  const clang::Type* pointee = pointer.IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
  return pointee->isVoidType() ? clang::QualType() : clang::QualType(pointee, 0);
}

/// The value of the part that has that name; zero if there is none.
uint64_t valueNamed(std::string_view name, const Term& term) {
  uint64_t value = 0;
  term.forEachPart([&](const Term& part) {
    if (part.op() == TermOp::Named && part.name() == name) value = std::max(value, part.value().value_or(0));
  });
  return value;
}

bool hasRows(const ApiCall& call) { return call.name.contains("2D"); }

/// The argument that counts bytes.
size_t countIndexOf(const ApiCall& call) { return !hasRows(call) ? 2 : call.name.contains("Memset") ? 3 : 4; }

Term sizeAt(const ApiCall& call, size_t index) {
  return call.arguments[index].isInteger() ? call.arguments[index].term.resized(64, false) : Term();
}

Term bytesOf(const ApiCall& call) { return sizeAt(call, countIndexOf(call)); }

/// What all of them share. The last argument of an asynchronous one is its stream.
HostEvent& recordTransfer(const ModelContext& context, const ApiCall& call, EventKind kind,
                          const Value& target, const Value& source, clang::QualType element) {
  HostMachine& machine = context.machine;
  HostEvent& event = context.events.record(kind, call.site);
  event.function = call.name;
  event.isAsync = call.name.ends_with("Async");
  if (event.isAsync)
    context.events.putInStream(event, call.arguments.back(), call.operands.back());
  else if (kind == EventKind::Fill)
    context.events.noteDefaultStream(event);
  event.target = machine.store.publish(target);
  event.source = machine.store.publish(source);
  event.isPageable = machine.memory.objectAt(target).buffer.kind == BufferKind::Host ||
                     machine.memory.objectAt(source).buffer.kind == BufferKind::Host;
  event.bytesText = textOf(call.operands[countIndexOf(call)]->getSourceRange(), machine.units.of(call.site));
  event.bytesRange =
      rangeOf(call.operands[countIndexOf(call)]->getSourceRange(), machine.units.of(call.site));
  event.bytes = bytesOf(call);
  if (hasRows(call)) {
    event.rows = sizeAt(call, countIndexOf(call) + 1);
    event.targetPitch = sizeAt(call, 1);
    event.sourcePitch = kind == EventKind::Copy ? sizeAt(call, 3) : event.targetPitch;
    if (!event.rows || !event.targetPitch || !event.sourcePitch) event.bytes = {};
  }
  event.takesSizeOfPointer = valueNamed(kSizeOfPointerName, event.bytes) != 0;
  event.sizeOfValue = valueNamed(event.takesSizeOfPointer ? kSizeOfPointerName : kSizeOfName, event.bytes);
  event.elementBytes = byteSizeOf(element, machine.context);
  if (event.elementBytes != 0) event.elementType = element.getAsString(machine.context.getPrintingPolicy());
  machine.memory.forget(target);
  return event;
}

void upload(const ModelContext& context, const ApiCall& call, const Value& target) {
  HostMachine& machine = context.machine;
  const Value& source = call.arguments[1];
  context.contents.upload(target, source, pointeeAsWritten(*call.operands[1]), bytesOf(call));
  // Kernels can follow a pointer that is copied. Those in arrays and structs are exposed already.
  if (machine.memory.objectAt(source).isPrivatePointer()) machine.memory.expose(source);
}

ArgumentSlip slipOfFill(const Value& value, const clang::Expr& operand, const clang::ASTContext& context) {
  const clang::Expr& written = *operand.IgnoreParenImpCasts();
  if (written.getType()->isRealFloatingType()) {
    llvm::APFloat real(0.0);
    const bool isZero = written.EvaluateAsFloat(real, context) ? real.isZero() : value.term.value() == 0;
    return isZero ? ArgumentSlip::None : ArgumentSlip::RealFill;
  }
  const int64_t number = value.term.signedValue().value_or(0);
  const auto repeated = static_cast<int32_t>(static_cast<uint8_t>(number) * 0x01010101U);
  return llvm::isInt<8>(number) || llvm::isUInt<8>(number) || number == repeated ? ArgumentSlip::None
                                                                                 : ArgumentSlip::WideFill;
}

ApiResult fill(const ModelContext& context, const ApiCall& call) {
  const size_t byte = countIndexOf(call) - 1;
  if (hasRows(call))
    context.contents.overwrite(call.arguments[0]);
  else
    context.contents.fill(call.arguments[0], call.arguments[byte], bytesOf(call));
  recordTransfer(context, call, EventKind::Fill, call.arguments[0], {}, pointeeAsWritten(*call.operands[0]))
      .slip =
      slipOfFill(call.arguments[byte], *call.operands[byte], context.machine.units.of(call.site).context());
  return succeed(context, call);
}

ApiResult copy(const ModelContext& context, const ApiCall& call) {
  const size_t sourceIndex = hasRows(call) ? 2 : 1;
  const size_t directionIndex = hasRows(call) ? 6 : 3;
  const Value& target = call.arguments[0];
  const Value& source = call.arguments[sourceIndex];
  const auto isOnHost = [&](const Value& pointer) {
    const BufferKind kind = context.machine.memory.objectAt(pointer).buffer.kind;
    return kind == BufferKind::Host || kind == BufferKind::Pinned;
  };
  constexpr auto kInferred = static_cast<uint64_t>(CopyDirection::Inferred);
  const uint64_t given = call.arguments.size() > directionIndex
                             ? call.arguments[directionIndex].term.value().value_or(kInferred)
                             : kInferred;
  const auto direction = static_cast<CopyDirection>(std::min(given, kInferred));
  if (hasRows(call))
    context.contents.overwrite(target);
  else if (direction == CopyDirection::HostToDevice || isOnHost(source))
    upload(context, call, target);
  else
    context.contents.overwrite(target, bytesOf(call));

  clang::QualType element = pointeeAsWritten(*call.operands[0]);
  if (element.isNull()) element = pointeeAsWritten(*call.operands[sourceIndex]);
  HostEvent& event = recordTransfer(context, call, EventKind::Copy, target, source, element);
  event.direction = direction;
  // A copy from host memory to host memory is done when the call returns, whatever its name.
  if (direction == CopyDirection::HostToHost ||
      (direction == CopyDirection::Inferred && isOnHost(target) && isOnHost(source)))
    event.isAsync = false;
  return succeed(context, call);
}

/// The template takes its symbol by reference, so `&symbol` gives it the address of a temporary.
ArgumentSlip slipOfSymbol(const ModelContext& context, const Value& symbol) {
  const Object& object = context.machine.memory.objectAt(symbol);
  const bool isLocal = symbol.isAddress() && !object.variable && !object.isExternal;
  return isLocal ? ArgumentSlip::NoSymbol : ArgumentSlip::None;
}

Value placeInSymbol(const ApiCall& call, const Value& symbol) {
  const bool hasOffset = call.arguments.size() > 3 && call.arguments[3].isInteger();
  return hasOffset ? symbol.advanced(call.arguments[3].term.resized(64, false)) : symbol;
}

ApiResult copyToSymbol(const ModelContext& context, const ApiCall& call) {
  const Value target = placeInSymbol(call, call.arguments[0]);
  const bool isFromDevice =
      call.arguments.size() > 4 &&
      call.arguments[4].term.value() != static_cast<uint64_t>(CopyDirection::HostToDevice);
  if (!context.machine.memory.objectAt(target).variable)
    context.contents.afterUnknownCall(true);
  else if (isFromDevice)
    context.contents.overwrite(target, bytesOf(call));
  else
    upload(context, call, target);
  // A symbol is named, not pointed to.
  recordTransfer(context, call, EventKind::Copy, target, call.arguments[1],
                 pointeeAsWritten(*call.operands[1]))
      .slip = slipOfSymbol(context, target);
  return succeed(context, call);
}

ApiResult copyFromSymbol(const ModelContext& context, const ApiCall& call) {
  context.contents.overwrite(call.arguments[0], bytesOf(call));
  recordTransfer(context, call, EventKind::Copy, call.arguments[0], placeInSymbol(call, call.arguments[1]),
                 pointeeAsWritten(*call.operands[0]))
      .slip = slipOfSymbol(context, call.arguments[1]);
  return succeed(context, call);
}

} // namespace

const ApiTable& cudaTransferFunctions() {
  static const ApiTable kTable{
      {"cudaMemset{,Async}", 3, fill},
      {"cudaMemcpy{,Async}", 3, copy},
      {"cudaMemcpyToSymbol{,Async}", 3, copyToSymbol},
      {"cudaMemcpyFromSymbol{,Async}", 3, copyFromSymbol},
      {"cudaMemset2D{,Async}", 5, fill},
      {"cudaMemcpy2D{,Async}", 7, copy},
  };
  return kTable;
}

} // namespace cudalint
