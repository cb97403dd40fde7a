// What the runtime tells of the device.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

using llvm::StringRef;

constexpr int64_t kUsualSmCount = 108;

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
  if (const clang::QualType properties = call.operands[0]->getType()->getPointeeType(); !properties.isNull())
    context.machine.memory.store(call.arguments[0], {}, properties);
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

ApiResult checkError(const ModelContext& context, const ApiCall& call) {
  context.events.record(EventKind::ErrorCheck, call.site);
  return succeed(context, call);
}

} // namespace

const ApiTable& cudaDeviceFunctions() {
  static const ApiTable kTable{
      {"cudaGetDeviceProperties*", 2, queryProperties},
      {"cudaDeviceGetAttribute", 2, queryAttribute},
      {"cudaOccupancyMaxPotentialBlockSize*", 2, queryBlockSize},
      {"cudaOccupancyMaxActiveBlocks*", 2, queryActiveBlocks},
      {"cuda{Get,PeekAt}LastError", 0, checkError},
      {"cudaGetError*", 0, succeed},
  };
  return kTable;
}

} // namespace cudalint
