#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"

namespace cudalint::fixes {

FixOffer clearAllocation(const CheckContext& context, const HostEvent& allocation) {
  // Work in the default stream would not be ordered with a stream that does not block.
  for (const HostTrace& trace : context.unit().host.traces)
    for (const HostEvent& event : trace.events)
      if (event.stream.kind == StreamKind::NonBlocking ||
          (event.stream.kind == StreamKind::Unknown && event.stream.handle))
        return std::nullopt;
  const SyntaxNode* call = context.unit().source.syntax().nodeSpanning(allocation.range);
  if (!call || !call->is(Syntax::Call, "cudaMalloc")) return std::nullopt;
  const SyntaxNode& address = core((*call)[0]);
  const SyntaxNode& bytes = (*call)[1];
  const SyntaxNode& statement = statementOf(*call);
  if (!address.is(Syntax::Unary, "&") || !address[0].isWritten || !isPure(address[0]) || !bytes.isWritten ||
      !isPure(bytes))
    return std::nullopt;
  // A checking macro is one statement, whatever it is made of.
  if (statement.isAnchorWritten &&
      (statement.is(Syntax::If) || statement.is(Syntax::Jump) || isLoop(statement)))
    return std::nullopt;
  Patch patch;
  patch.surround(statement, "", ("cudaMemset(" + address[0].text() + ", 0, " + bytes.text() + ");").str());
  return Audit(context).offer(patch, "clear '" + address[0].text().str() + "' with cudaMemset");
}

} // namespace cudalint::fixes
