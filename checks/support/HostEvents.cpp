#include "checks/support/HostEvents.h"

namespace cudalint {

std::vector<BufferUse> buffersUsedBy(const Launch& launch, const Unit& unit) {
  const Kernel& kernel = unit.kernels[launch.kernel];
  std::vector<BufferUse> uses;
  for (const ArgumentField& field : launch.arguments) {
    const bool isRead = kernel.readArguments.contains({field.parameter, field.offset});
    const bool isWritten = kernel.writtenArguments.contains({field.parameter, field.offset});
    if (field.pointer.buffer && (isRead || isWritten))
      uses.push_back({*field.pointer.buffer, isRead, isWritten});
  }
  if (kernel.writtenVariables.empty()) return uses;
  for (const auto [id, buffer] : llvm::enumerate(unit.host.buffers))
    if (buffer.isGlobalVariable && buffer.kind == BufferKind::Managed &&
        kernel.writtenVariables.contains(buffer.name))
      uses.push_back({static_cast<BufferId>(id), false, true});
  return uses;
}

BufferKind kindOf(const BufferPointer& pointer, const Unit& unit) {
  return pointer.buffer ? unit.host.buffers[*pointer.buffer].kind : BufferKind::Unknown;
}

std::string bufferName(BufferId buffer, const Unit& unit) {
  const std::string& name = unit.host.buffers[buffer].name;
  return name.empty() ? "the buffer" : "'" + name + "'";
}

std::string assumptionOf(const HostTrace& trace) {
  return trace.isUncertain ? "some of the host code could not be followed" : "";
}

} // namespace cudalint
