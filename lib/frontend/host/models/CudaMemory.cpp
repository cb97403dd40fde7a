// Where memory and handles begin and end.
#include "frontend/host/models/ApiTable.h"
#include "frontend/index/Spelling.h"

namespace cudalint {
namespace {

constexpr int64_t kPitchAlignment = 512;

template <BufferKind Kind>
ApiResult allocate(const ModelContext& context, const ApiCall& call) {
  handOut(context, call, Kind, call.arguments[1]);
  return succeed(context, call);
}

ApiResult allocatePitched(const ModelContext& context, const ApiCall& call) {
  Value bytes;
  if (call.arguments[2].isInteger() && call.arguments[3].isInteger()) {
    const Term pitch = (call.arguments[2].term + Term::constant(kPitchAlignment - 1, 64)) &
                       Term::constant(-kPitchAlignment, 64);
    answer(context, call.arguments[1], pitch, context.machine.context.getSizeType());
    bytes = Value::integer(pitch * call.arguments[3].term);
  }
  handOut(context, call, BufferKind::Device, bytes);
  return succeed(context, call);
}

ApiResult allocateArray(const ModelContext& context, const ApiCall& call) {
  handOut(context, call, BufferKind::CudaArray);
  return succeed(context, call);
}

ApiResult registerHostMemory(const ModelContext& context, const ApiCall& call) {
  if (!call.arguments[0].isAddress()) return std::nullopt;
  context.machine.memory.objectAt(call.arguments[0]).buffer.kind = BufferKind::Pinned;
  context.machine.store.publish(call.arguments[0]);
  return succeed(context, call);
}

/// For proofs, which must know that the two are one. The second argument is the place, or refers to it.
ApiResult nameAgain(const ModelContext& context, const ApiCall& call) {
  if (!context.machine.store.isStrict()) return std::nullopt;
  context.machine.memory.storePointer(call.arguments[0], call.arguments[1]);
  return succeed(context, call);
}

ApiResult prefetch(const ModelContext& context, const ApiCall& call) {
  context.events.record(EventKind::Prefetch, call.site).target =
      context.machine.store.publish(call.arguments[0]);
  return succeed(context, call);
}

HostEvent& recordRelease(const ModelContext& context, const ApiCall& call, const Value& released) {
  HostEvent& event = context.events.record(EventKind::Release, call.site);
  event.function = call.name;
  event.target = context.machine.store.publish(released);
  return event;
}

void waitForDevice(const ModelContext& context, const ApiCall& call) {
  HostEvent& event = context.events.record(EventKind::Synchronize, call.site);
  event.function = call.name;
  event.stream.kind = StreamKind::Unknown;
}

// The runtime does not promise this wait, but programs rely on it.
ApiResult releaseMemory(const ModelContext& context, const ApiCall& call) {
  context.contents.overwrite(call.arguments[0]);
  waitForDevice(context, call);
  recordRelease(context, call, call.arguments[0]);
  return succeed(context, call);
}

ApiResult releaseInStream(const ModelContext& context, const ApiCall& call) {
  context.contents.overwrite(call.arguments[0]);
  HostEvent& event = recordRelease(context, call, call.arguments[0]);
  event.isAsync = true;
  context.events.putInStream(event, call.arguments[1], call.operands[1]);
  return succeed(context, call);
}

ApiResult destroyHandle(const ModelContext& context, const ApiCall& call) {
  recordRelease(context, call, call.arguments[0]);
  return succeed(context, call);
}

ApiResult createTexture(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const Term number = machine.store.newSymbol("", 64, SymbolOrigin::Opaque);
  context.events.addTexture(number, machine.memory.allocate(BufferKind::Texture, {}, call.site));
  answer(context, call.arguments[0], number, machine.context.UnsignedLongLongTy);
  return Value{};
}

ApiResult destroyTexture(const ModelContext& context, const ApiCall& call) {
  HostMemory& memory = context.machine.memory;
  const std::string name = briefTextOf(*call.operands[0], context.machine.units.of(call.site));
  recordRelease(context, call, memory.labelled(context.events.textureOf(call.arguments[0].term), name));
  return succeed(context, call);
}

ApiResult resetDevice(const ModelContext& context, const ApiCall& call) {
  context.contents.revokeAll();
  waitForDevice(context, call);
  recordRelease(context, call, {});
  return succeed(context, call);
}

} // namespace

Value handOut(const ModelContext& context, const ApiCall& call, BufferKind kind, const Value& bytes) {
  HostMachine& machine = context.machine;
  const auto* variable = llvm::dyn_cast<clang::UnaryOperator>(call.operands[0]->IgnoreParenCasts());
  const bool isReturned =
      machine.stack.frames.size() > 1 && machine.stack.top().function->getReturnType()->isPointerType();
  const std::string name =
      variable && !isReturned ? briefTextOf(*variable->getSubExpr(), machine.units.of(call.site)) : "";
  context.events.recordAccess(EventKind::HostWrite, call.arguments[0], *call.operands[0]);
  context.contents.storeFromHost(call.arguments[0], {}, machine.context.VoidPtrTy);
  Value allocation = machine.memory.labelled(machine.memory.allocate(kind, bytes, call.site), name);
  machine.memory.storePointer(call.arguments[0], allocation);
  context.events.recordAllocation(allocation, call.site).function = call.name;
  return allocation;
}

void answer(const ModelContext& context, const Value& address, const Term& number, clang::QualType type) {
  context.contents.storeFromHost(address, Value::integer(number), type);
  context.machine.memory.store(address, Value::integer(number), type);
}

const ApiTable& cudaMemoryFunctions() {
  static const ApiTable kTable{
      {"cudaMalloc{,Async}", 2, allocate<BufferKind::Device>},
      {"cudaMallocManaged", 2, allocate<BufferKind::Managed>},
      {"cuda{MallocHost,HostAlloc}", 2, allocate<BufferKind::Pinned>},
      {"cudaMallocPitch", 4, allocatePitched},
      {"cudaHostRegister", 1, registerHostMemory},
      {"cuda{HostGetDevicePointer,GetSymbolAddress}", 2, nameAgain},
      {"cudaMem{PrefetchAsync,Advise}*", 1, prefetch},
      {"cudaMalloc{,3D}Array", 1, allocateArray},
      {"cudaFree{,Host,Array}", 1, releaseMemory},
      {"cudaFreeAsync", 2, releaseInStream},
      {"cuda{Stream,Event}Destroy", 1, destroyHandle},
      {"cudaDestroyTextureObject", 1, destroyTexture},
      {"cudaDeviceReset", 0, resetDevice},
  };
  return kTable;
}

const ApiTable& unfollowedCudaFunctions() {
  static const ApiTable kTable{
      {"cudaCreateTextureObject", 1, createTexture},
      {"cuda{SetDevice,GetDevice,GetDeviceCount,CreateChannelDesc,MemGetInfo}", 0, succeed},
      {"cuda{DeviceGet,FuncGet,FuncSet,Profiler}*", 0, succeed},
  };
  return kTable;
}

} // namespace cudalint
