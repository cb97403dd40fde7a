#include "checks/fixes/Fixes.h"
#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

/// Compares by evaluation, so that the order and the widths of the factors do not matter.
bool isMultiple(const Term& whole, const Term& part, uint64_t factor) {
  if (!whole || !part || whole.symbols() != part.symbols()) return false;
  return llvm::all_of(std::array{7, 1009}, [&](int64_t start) {
    SymbolValues values;
    for (const SymbolId symbol : whole.symbols())
      values[symbol] = start++;
    TermEvaluator evaluate(values);
    return evaluate(whole) == evaluate(part) * factor;
  });
}

/// The distinct numbers that kernels get along with each buffer, by their hashes.
using Companions = std::map<BufferId, std::map<uint64_t, Term>>;

Companions companionsIn(const HostTrace& trace, const Unit& unit) {
  constexpr size_t kMostPerBuffer = 64;
  Companions companions;
  for (const HostEvent& event : trace.events) {
    if (event.kind != EventKind::Launch) continue;
    const Launch& launch = unit.host.launches[event.launch];
    for (const BufferUse& use : buffersUsedBy(launch, unit))
      for (const ArgumentField& field : launch.arguments)
        if (field.value && !field.value.value() && companions[use.buffer].size() < kMostPerBuffer)
          companions[use.buffer].try_emplace(field.value.hash(), field.value);
  }
  return companions;
}

/// Whether a kernel that gets the buffer also gets that number, as it would a count of elements.
bool isPassedAsCount(const Term& number, BufferId buffer, const Companions& companions) {
  const auto found = companions.find(buffer);
  return found != companions.end() &&
         llvm::any_of(llvm::make_second_range(found->second),
                      [&](const Term& each) { return isMultiple(each, number, 1); });
}

void checkWidth(CheckContext& context, const HostEvent& event, const std::string& message) {
  if (isMultiple(event.targetPitch, event.bytes, 1) || isMultiple(event.sourcePitch, event.bytes, 1)) return;
  if (isMultiple(event.targetPitch, event.bytes, event.elementBytes) ||
      isMultiple(event.sourcePitch, event.bytes, event.elementBytes))
    context.reportFault(event.bytesRange, message, "it takes whole rows to be meant")
        .detail(llvm::formatv("only the first 1/{0} of each row is covered", event.elementBytes))
        .fix(fixes::multiplyBySizeOf(context, event));
}

void checkCount(CheckContext& context, const Companions& companions, const HostEvent& event) {
  const Unit& unit = context.unit();
  if (event.sizeOfValue != 0 || event.elementBytes <= 1 || event.bytes.value() == event.elementBytes) return;
  const std::string message =
      llvm::formatv("'{0}' counts elements, but {1} counts bytes; multiply by sizeof({2})", event.bytesText,
                    event.function, event.elementType);
  if (event.rows) return checkWidth(context, event, message);
  const std::array pointers{event.target.buffer, event.source.buffer};
  const auto sizeOf = [&](const std::optional<BufferId>& buffer) {
    return buffer ? unit.host.buffers[*buffer].bytes : Term();
  };
  if (llvm::any_of(pointers, [&](const auto& buffer) {
        return isMultiple(sizeOf(buffer), event.bytes, 1) && event.bytes.value();
      }))
    return;
  for (const std::optional<BufferId>& buffer : pointers) {
    const bool fitsCount = isMultiple(sizeOf(buffer), event.bytes, event.elementBytes);
    const bool looksLikeCount =
        buffer && !sizeOf(buffer) && isPassedAsCount(event.bytes, *buffer, companions);
    if (!fitsCount && !looksLikeCount) continue;
    context
        .reportFault(
            event.bytesRange, message,
            fitsCount ? ""
                      : "the buffer's size is not visible, but a kernel takes the same number as its length")
        .detail(llvm::formatv("only the first 1/{0} of {1} is covered", event.elementBytes,
                              bufferName(*buffer, unit)))
        .allocatedAt(buffer)
        .fix(fixes::multiplyBySizeOf(context, event));
    return;
  }
}

void checkSizeOfNarrowerType(CheckContext& context, const HostEvent& event) {
  constexpr unsigned kWidestScalar = 8;
  if (event.sizeOfValue == 0 || event.elementBytes <= event.sizeOfValue ||
      event.elementBytes > kWidestScalar || !event.target.buffer)
    return;
  const Term& size = context.unit().host.buffers[*event.target.buffer].bytes;
  if (!isMultiple(size, event.bytes, event.elementBytes / event.sizeOfValue)) return;
  context
      .reportFault(
          event.bytesRange,
          llvm::formatv("'{0}' measures a type of {1} bytes, but the elements have {2}; use sizeof({3})",
                        event.bytesText, event.sizeOfValue, event.elementBytes, event.elementType),
          "it takes the whole buffer to be meant")
      .allocatedAt(event.target.buffer);
}

void checkSizeOfPointer(CheckContext& context, const HostEvent& event) {
  constexpr unsigned kPointerBytes = 8;
  if (!event.takesSizeOfPointer || event.elementBytes == 0 ||
      llvm::StringRef(event.elementType).ends_with("*"))
    return;
  const Term size = event.target.buffer ? context.unit().host.buffers[*event.target.buffer].bytes : Term();
  const bool happensToFit = event.elementBytes == kPointerBytes &&
                            (event.bytes.value() != kPointerBytes || !size || size.value() == kPointerBytes);
  if (happensToFit) return;
  context
      .reportFault(
          event.bytesRange,
          llvm::formatv("'{0}' measures a pointer, not what it points to; use the count times sizeof({1})",
                        event.bytesText, event.elementType),
          "")
      .detail(llvm::formatv("a pointer has {0} bytes, whatever the size of its buffer", kPointerBytes))
      .allocatedAt(event.target.buffer);
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces) {
    const Companions companions = companionsIn(trace, unit);
    for (const HostEvent& event : trace.events) {
      if (!event.bytes) continue;
      checkSizeOfPointer(context, event);
      if (!event.rows) checkSizeOfNarrowerType(context, event);
      checkCount(context, companions, event);
    }
  }
  for (const CopyOverrun& overrun : unit.copyOverruns) {
    const HostTrace& trace = unit.host.traces[overrun.trace];
    const HostEvent& event = trace.events[overrun.event];
    // The wrong pointer altogether is wrong-memory-space's to tell.
    const bool isDeviceSide =
        event.direction ==
        (event.target.buffer == overrun.buffer ? CopyDirection::HostToDevice : CopyDirection::DeviceToHost);
    if (isDeviceSide && unit.host.buffers[overrun.buffer].kind == BufferKind::Host) continue;
    context
        .reportFault(event.bytesRange,
                     llvm::formatv("{0} passes the end of {1}; make the two sizes agree", event.function,
                                   bufferName(overrun.buffer, unit)),
                     overrun.premises.empty() ? assumptionOf(trace) : clausesOf(overrun.premises))
        .detail(llvm::formatv("it covers {0} bytes from offset {1}, and the buffer has {2}{3}", overrun.bytes,
                              overrun.offset, overrun.bufferBytes,
                              overrun.values.empty() ? "" : ", when " + overrun.values))
        .allocatedAt(overrun.buffer);
  }
}

const RegisteredCheck kCheck({
    .name = "copy-size",
    .group = CheckGroup::Correctness,
    .summary = "A copy or fill whose byte count is wrong",
    .explanation = R"(
`cudaMemcpy` and `cudaMemset` count bytes. Fires on an element count in that place, on `sizeof` of a pointer or of a
narrower type, and on a copy that passes the end of either buffer. The same goes for the rows of `cudaMemcpy2D`.

Quiet on copies of a part of a buffer.

An unsafe fix multiplies an element count by `sizeof`.
)",
    .badExample = R"(
void upload(const float* host, int n) {
  float* device;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemcpy(device, host, n, cudaMemcpyHostToDevice);
}
)",
    .goodExample = R"(
void upload(const float* host, int n) {
  float* device;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
