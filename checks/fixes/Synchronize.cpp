#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

const SyntaxNode* streamOf(const HostEvent& writer, const CheckContext& context) {
  if (!writer.stream.handle) return nullptr;
  const SyntaxNode* call = context.unit().source.syntax().nodeSpanning(writer.range);
  if (call && call->is(Syntax::Call, writer.function)) return call->children.back();
  if (writer.kind != EventKind::Launch) return nullptr;
  const SyntaxNode* launch = syntaxOf(&context.unit().host.launches[writer.launch], context);
  return launch ? &partOf(*launch, LaunchPart::Stream) : nullptr;
}

/// A stream is set by `cudaStreamCreate`, before its use.
bool isUsableAt(const SyntaxNode* stream, const SyntaxNode& place) {
  return stream && stream->is(Syntax::Name) && !isOptionalAt(*stream, place) &&
         meansTheSameAt(*stream, place);
}

} // namespace

FixOffer synchronize(const CheckContext& context, const HostEvent& writer, const HostEvent& read) {
  const SyntaxTree& tree = context.unit().source.syntax();
  const auto [writing, reading] = siblingsHolding(pathTo(writer.range.begin, writer.callers, tree),
                                                  pathTo(read.range.begin, read.callers, tree));
  if (writing == reading) return std::nullopt;
  const SyntaxNode* stream = streamOf(writer, context);
  const std::string call = isUsableAt(stream, *reading)
                               ? ("cudaStreamSynchronize(" + stream->text() + ")").str()
                               : "cudaDeviceSynchronize()";
  Patch patch;
  patch.surround(*reading, call + ";", "");
  return Audit(context).offer(patch, "call " + call + " first");
}

} // namespace cudalint::fixes
