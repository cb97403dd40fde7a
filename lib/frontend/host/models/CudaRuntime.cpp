// CUDA's runtime API. Every call succeeds, so that the error paths behind it fold away.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"
#include "frontend/index/Spelling.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

using llvm::StringRef;

constexpr int64_t kPitchAlignment = 512;
constexpr int64_t kUsualSmCount = 108;

ApiResult succeed(const ModelContext& context, const ApiCall& call) {
  const clang::QualType type = call.site.getType();
  return type->isEnumeralType() ? context.machine.arithmetic.zeroOf(type) : Value{};
}

std::string enumeratorIn(const clang::Expr& expression) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression.IgnoreParenCasts());
  return reference ? reference->getDecl()->getNameAsString() : "";
}

// Allocation

ApiResult handOut(const ModelContext& context, const ApiCall& call, BufferKind kind, const Value& bytes) {
  HostMachine& machine = context.machine;
  const auto* variable = llvm::dyn_cast<clang::UnaryOperator>(call.operands[0]->IgnoreParenCasts());
  const bool isReturned = machine.stack.top().function->getReturnType()->isPointerType();
  const std::string name = variable && !isReturned ? briefTextOf(*variable->getSubExpr(), machine.unit) : "";
  context.events.recordAccess(EventKind::HostWrite, call.arguments[0], *call.operands[0]);
  context.contents.storeFromHost(call.arguments[0], {}, machine.context.VoidPtrTy);
  machine.memory.storePointer(call.arguments[0],
                              machine.memory.labelled(machine.memory.allocate(kind, bytes, call.site), name));
  return succeed(context, call);
}

template <BufferKind Kind>
ApiResult allocate(const ModelContext& context, const ApiCall& call) {
  return handOut(context, call, Kind, call.arguments[1]);
}

/// Gives the host a number through a pointer.
void answer(const ModelContext& context, const Value& address, const Term& number, clang::QualType type) {
  context.contents.storeFromHost(address, Value::integer(number), type);
  context.machine.memory.store(address, Value::integer(number), type);
}

ApiResult allocatePitched(const ModelContext& context, const ApiCall& call) {
  if (!call.arguments[2].isInteger() || !call.arguments[3].isInteger())
    return handOut(context, call, BufferKind::Device, {});
  const Term pitch = (call.arguments[2].term + Term::constant(kPitchAlignment - 1, 64)) &
                     Term::constant(-kPitchAlignment, 64);
  answer(context, call.arguments[1], pitch, context.machine.context.getSizeType());
  return handOut(context, call, BufferKind::Device, Value::integer(pitch * call.arguments[3].term));
}

ApiResult registerHostMemory(const ModelContext& context, const ApiCall& call) {
  if (!call.arguments[0].isAddress()) return std::nullopt;
  context.machine.memory.objectAt(call.arguments[0]).buffer.kind = BufferKind::Pinned;
  context.machine.store.publish(call.arguments[0]);
  return succeed(context, call);
}

ApiResult prefetch(const ModelContext& context, const ApiCall& call) {
  context.events.record(EventKind::Prefetch, call.site).target =
      context.machine.store.publish(call.arguments[0]);
  return succeed(context, call);
}

// Copies and fills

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

Term bytesOf(const ApiCall& call) {
  return call.arguments[2].isInteger() ? call.arguments[2].term.resized(64, false) : Term();
}

/// What all of them share: the third argument counts bytes, and the last of an asynchronous one is its
/// stream.
HostEvent& recordTransfer(const ModelContext& context, const ApiCall& call, EventKind kind,
                          const Value& target, const Value& source, clang::QualType element) {
  HostMachine& machine = context.machine;
  HostEvent& event = context.events.record(kind, call.site);
  event.function = call.name;
  event.isAsync = call.name.ends_with("Async");
  event.stream = event.isAsync ? context.events.streamOf(call.arguments.back()) : 0;
  event.target = machine.store.publish(target);
  event.source = machine.store.publish(source);
  event.bytesText = textOf(call.operands[2]->getSourceRange(), machine.unit);
  event.bytesRange = rangeOf(call.operands[2]->getSourceRange(), machine.unit);
  event.bytes = bytesOf(call);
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

ApiResult fill(const ModelContext& context, const ApiCall& call) {
  context.contents.fill(call.arguments[0], call.arguments[1], bytesOf(call));
  recordTransfer(context, call, EventKind::Fill, call.arguments[0], {}, pointeeAsWritten(*call.operands[0]));
  return succeed(context, call);
}

ApiResult copy(const ModelContext& context, const ApiCall& call) {
  const Value& target = call.arguments[0];
  const Value& source = call.arguments[1];
  const auto isOnHost = [&](const Value& pointer) {
    const BufferKind kind = context.machine.memory.objectAt(pointer).buffer.kind;
    return kind == BufferKind::Host || kind == BufferKind::Pinned;
  };
  constexpr auto kInferred = static_cast<uint64_t>(CopyDirection::Inferred);
  const uint64_t given =
      call.arguments.size() > 3 ? call.arguments[3].term.value().value_or(kInferred) : kInferred;
  const auto direction = static_cast<CopyDirection>(std::min(given, kInferred));
  if (direction == CopyDirection::HostToDevice || isOnHost(source))
    upload(context, call, target);
  else
    context.contents.overwrite(target, bytesOf(call));

  clang::QualType element = pointeeAsWritten(*call.operands[0]);
  if (element.isNull()) element = pointeeAsWritten(*call.operands[1]);
  HostEvent& event = recordTransfer(context, call, EventKind::Copy, target, source, element);
  event.direction = direction;
  // A copy from host memory to host memory is done when the call returns, whatever its name.
  if (direction == CopyDirection::HostToHost ||
      (direction == CopyDirection::Inferred && isOnHost(target) && isOnHost(source)))
    event.isAsync = false;
  return succeed(context, call);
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
                 pointeeAsWritten(*call.operands[1]));
  return succeed(context, call);
}

ApiResult copyFromSymbol(const ModelContext& context, const ApiCall& call) {
  context.contents.overwrite(call.arguments[0], bytesOf(call));
  recordTransfer(context, call, EventKind::Copy, call.arguments[0], placeInSymbol(call, call.arguments[1]),
                 pointeeAsWritten(*call.operands[0]));
  return succeed(context, call);
}

// Properties of the device

/// Takes the name of a cudaDeviceProp field or of a cudaDeviceAttr.
std::optional<int64_t> usualDeviceProperty(StringRef name) {
  return llvm::StringSwitch<std::optional<int64_t>>(name)
      .EndsWithLower("multiprocessorcount", kUsualSmCount)
      .EndsWithLower("maxthreadsperblock", 1024)
      .EndsWithLower("maxthreadspermultiprocessor", 2048)
      .EndsWithLower("warpsize", 32)
      .EndsWithLower("regsperblock", 65536)
      .EndsWithLower("registersperblock", 65536)
      .EndsWithLower("reservedsharedmemperblock", 1024)
      .EndsWithLower("reservedsharedmemoryperblock", 1024)
      .EndsWithLower("perblock", 49152)
      .EndsWithLower("perblockoptin", 101376)
      .EndsWithLower("maxthreadsdim[0]", 1024)
      .EndsWithLower("maxgridsize[0]", 2147483647)
      .EndsWithLower("maxgridsize[1]", 65535)
      .EndsWithLower("major", 8)
      .Default(std::nullopt);
}

void answerUsually(const ModelContext& context, const Value& address, const std::string& name,
                   std::optional<int64_t> usual, clang::QualType type = {}) {
  HostMachine& machine = context.machine;
  if (type.isNull()) type = machine.context.IntTy;
  answer(context, address,
         machine.store.newSymbol(name, machine.context.getIntWidth(type), SymbolOrigin::Opaque, usual), type);
}

ApiResult queryProperties(const ModelContext& context, const ApiCall& call) {
  for (const ScalarMember& field :
       scalarsOf(call.operands[0]->getType()->getPointeeType(), context.machine.context))
    if (const std::optional<int64_t> usual = usualDeviceProperty(field.path))
      answerUsually(context, call.arguments[0].advanced(field.offset), field.path.substr(1), usual,
                    field.type);
  return succeed(context, call);
}

ApiResult queryAttribute(const ModelContext& context, const ApiCall& call) {
  answerUsually(context, call.arguments[0], "", usualDeviceProperty(enumeratorIn(*call.operands[1])));
  return succeed(context, call);
}

ApiResult queryBlockSize(const ModelContext& context, const ApiCall& call) {
  answerUsually(context, call.arguments[0], "minGridSize", 2 * kUsualSmCount);
  answerUsually(context, call.arguments[1], "blockSize", 256);
  return succeed(context, call);
}

ApiResult queryActiveBlocks(const ModelContext& context, const ApiCall& call) {
  answerUsually(context, call.arguments[0], "blocksPerSm", 2);
  return succeed(context, call);
}

// Streams, events and waits

ApiResult createHandle(const ModelContext& context, const ApiCall& call) {
  context.machine.memory.storePointer(call.arguments[0], context.events.createHandle());
  return succeed(context, call);
}

ApiResult recordEvent(const ModelContext& context, const ApiCall& call) {
  context.events.mark(call.arguments[0]);
  return succeed(context, call);
}

template <EventKind Kind>
ApiResult note(const ModelContext& context, const ApiCall& call) {
  context.events.record(Kind, call.site);
  return succeed(context, call);
}

HostEvent& recordWait(const ModelContext& context, const ApiCall& call) {
  HostEvent& event = context.events.record(EventKind::Synchronize, call.site);
  event.function = call.name;
  return event;
}

ApiResult waitForAll(const ModelContext& context, const ApiCall& call) {
  recordWait(context, call);
  return succeed(context, call);
}

ApiResult waitForStream(const ModelContext& context, const ApiCall& call) {
  recordWait(context, call).stream = context.events.streamOf(call.arguments[0]);
  return succeed(context, call);
}

ApiResult waitForEvent(const ModelContext& context, const ApiCall& call) {
  recordWait(context, call).waitsUpTo = context.events.markOf(call.arguments[0]);
  return succeed(context, call);
}

ApiResult release(const ModelContext& context, const ApiCall& call) {
  context.contents.overwrite(call.arguments[0]);
  return waitForAll(context, call);
}

ApiResult resetDevice(const ModelContext& context, const ApiCall& call) {
  context.contents.revokeAll();
  return waitForAll(context, call);
}

// Launches

Value argumentInArray(HostMemory& memory, const Value& array, const clang::ParmVarDecl& parameter) {
  return memory.load(memory.loadPointer(array.advanced(parameter.getFunctionScopeIndex() * sizeof(void*))),
                     parameter.getType(), parameter.getNameAsString());
}

ApiResult launchWithArray(const ModelContext& context, const ApiCall& call) {
  const llvm::ArrayRef<Value> given = call.arguments;
  context.launches.launch(
      {llvm::cast<clang::CallExpr>(call.site), given[0], given[1], given[2], given[4], given[5]},
      [&](const clang::ParmVarDecl& parameter) {
        return argumentInArray(context.machine.memory, given[3], parameter);
      });
  return succeed(context, call);
}

ApiResult launchWithConfig(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::CXXRecordDecl* config = call.operands[0]->getType()->getPointeeCXXRecordDecl();
  if (!config) return std::nullopt;
  const auto setting = [&](StringRef wanted) {
    for (const clang::FieldDecl* field : config->fields())
      if (field->getName() == wanted)
        return machine.memory.load(call.arguments[0].advanced(byteOffsetOf(*field, machine.context)),
                                   field->getType(), wanted.str());
    return Value{};
  };
  const auto argumentFor = [&](const clang::ParmVarDecl& parameter) {
    if (call.name.ends_with("ExC")) return argumentInArray(machine.memory, call.arguments.back(), parameter);
    const unsigned index = parameter.getFunctionScopeIndex() + 2;
    if (index >= call.arguments.size()) return Value{};
    const clang::Expr& given = *call.operands[index];
    const bool isRead = given.isGLValue() && !given.getType()->isArrayType();
    return machine.arithmetic.convert(isRead ? machine.memory.read(call.arguments[index], given)
                                             : call.arguments[index],
                                      given.getType(), parameter.getType());
  };
  context.launches.launch({llvm::cast<clang::CallExpr>(call.site), call.arguments[1], setting("gridDim"),
                           setting("blockDim"), setting("dynamicSmemBytes"), setting("stream")},
                          argumentFor);
  return succeed(context, call);
}

ApiResult setAttribute(const ModelContext& context, const ApiCall& call) {
  const bool setsSharedBytes = StringRef(enumeratorIn(*call.operands[1])).contains("MaxDynamicShared") &&
                               call.arguments[2].isInteger();
  context.program.attributesUnknownKernel |= call.arguments[0].functions.empty();
  for (const FunctionChoice& choice : call.arguments[0].functions) {
    if (const std::optional<unsigned> kernel = context.program.indexOf(*choice.function))
      context.program.attributedKernels.insert(*kernel);
    if (setsSharedBytes) context.launches.allowSharedBytes(*choice.function, call.arguments[2].term);
  }
  return succeed(context, call);
}

} // namespace

const ApiTable& cudaRuntimeFunctions() {
  static const ApiTable kTable{
      {"cudaMalloc{,Async}", 2, allocate<BufferKind::Device>},
      {"cudaMallocManaged", 2, allocate<BufferKind::Managed>},
      {"cuda{MallocHost,HostAlloc}", 2, allocate<BufferKind::Pinned>},
      {"cudaMallocPitch", 4, allocatePitched},
      {"cudaHostRegister", 1, registerHostMemory},
      {"cudaMem{PrefetchAsync,Advise}*", 1, prefetch},
      {"cudaFree", 1, release},

      {"cudaMemset{,Async}", 3, fill},
      {"cudaMemcpy{,Async}", 3, copy},
      {"cudaMemcpyToSymbol{,Async}", 3, copyToSymbol},
      {"cudaMemcpyFromSymbol{,Async}", 3, copyFromSymbol},

      {"cudaGetDeviceProperties*", 2, queryProperties},
      {"cudaDeviceGetAttribute", 2, queryAttribute},
      {"cudaOccupancyMaxPotentialBlockSize*", 2, queryBlockSize},
      {"cudaOccupancyMaxActiveBlocks*", 2, queryActiveBlocks},

      {"cuda{Stream,Event}Create*", 1, createHandle},
      {"cudaEventRecord*", 1, recordEvent},
      {"cudaStreamWaitEvent", 0, note<EventKind::LinkStreams>},
      {"cudaStreamSynchronize", 1, waitForStream},
      {"cudaEventSynchronize", 1, waitForEvent},
      {"cuda*{Synchronize*,Query}", 0, waitForAll},
      {"cudaDeviceReset", 0, resetDevice},

      {"cudaLaunch*KernelEx*", 2, launchWithConfig},
      {"cudaLaunch*Kernel*", 6, launchWithArray},
      {"cudaFuncSetAttribute", 3, setAttribute},

      {"cuda{Get,PeekAt}LastError", 0, note<EventKind::ErrorCheck>},
      {"cuda{GetError,Event}*", 0, succeed},
  };
  return kTable;
}

} // namespace cudalint
