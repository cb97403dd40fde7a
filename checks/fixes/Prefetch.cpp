// A prefetch is only a hint, so the inserted code keeps its failure to itself: it runs only while no error is
// pending and the device can prefetch, and it clears whatever error it causes.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

constexpr unsigned kFirstWithLocations = 13000;

enum class Destination : uint8_t { Device, Host };

const SyntaxNode* allocationOf(const Buffer& buffer, const SyntaxTree& tree) {
  const SyntaxNode* start = tree.nodeAt(buffer.allocatedAt);
  const auto allocates = [](const SyntaxNode& node) {
    return node.is(Syntax::Call, "cudaMallocManaged") && node.callee == Callee::Standard &&
           node.children.size() >= 2;
  };
  const Nodes calls = start ? findAll(*start, allocates) : Nodes();
  return calls.size() == 1 && !tree.isMacro(calls.front()->name) ? calls.front() : nullptr;
}

/// Whether whatever gets to `place` has been through `node`, as far as their function shows.
bool comesFirst(const SyntaxNode& node, const SyntaxNode& place) {
  if (isOptionalAt(node, place)) return false;
  if (&rootOf(node) != &rootOf(place)) return true;
  const SyntaxNode& statement = statementOf(node);
  return statement.end <= place.begin && statement.parent->is(Syntax::Block) &&
         isWithin(place, *statement.parent);
}

/// "x, n * sizeof(float)"; empty unless both still mean at `place` what they did at the allocation.
std::string extentAt(const SyntaxNode& place, const SyntaxNode& allocation, Audit& audit) {
  const SyntaxNode& address = core(allocation[0]);
  const SyntaxNode& bytes = allocation[1];
  if (!address.is(Syntax::Unary, "&") || !address[0].is(Syntax::Name) || !address[0].declaration) return "";
  const SyntaxNode& pointer = address[0];
  const SyntaxNode& variable = *pointer.declaration;
  if (!pointer.isWritten || !isInScope(variable, place) || variable.typeKind != TypeKind::Pointer) return "";
  // `x = nullptr` after `cudaFree(x)` does no harm.
  const auto keepsIt = [&](const SyntaxNode& use) {
    const bool isAfterwards =
        use.parent->is(Syntax::Binary, "=") && &rootOf(use) == &rootOf(place) && use.begin > place.end;
    return &use == &pointer || isAfterwards || !mayModify(use);
  };
  const bool isSound =
      audit.understandsUses(variable, keepsIt) &&
      audit.require(comesFirst(allocation, place), "not every way here allocates '" + variable.name + "'") &&
      audit.require(meansTheSameAt(bytes, place),
                    "the size of '" + variable.name + "' may have changed since its allocation");
  return isSound ? (pointer.text() + ", " + bytes.text()).str() : "";
}

/// Without a toolkit to tell the signature, the preprocessor chooses.
std::string callsFor(llvm::ArrayRef<std::string> extents, const std::string& device, llvm::StringRef stream,
                     unsigned version) {
  const auto callsWith = [&](llvm::StringRef destination) {
    std::string calls;
    for (const std::string& extent : extents)
      calls += llvm::formatv("\t\tcudaMemPrefetchAsync({0}, {1}{2});\n", extent, destination, stream);
    return calls;
  };
  std::string modern =
      callsWith(device.empty() ? "cudaMemLocation{cudaMemLocationTypeHost, 0}, 0"
                               : "cudaMemLocation{cudaMemLocationTypeDevice, " + device + "}, 0");
  std::string classic = callsWith(device.empty() ? "cudaCpuDeviceId" : device);
  if (version != 0) return version >= kFirstWithLocations ? modern : classic;
  return llvm::formatv("#if CUDART_VERSION >= {0}\n{1}#else\n{2}#endif\n", kFirstWithLocations, modern,
                       classic);
}

std::string guarded(const std::string& calls, const std::string& device, const std::string& isAble) {
  return "if (cudaPeekAtLastError() == cudaSuccess) {\n"
         "\tint " +
         device + " = 0, " + isAble +
         " = 0;\n"
         "\tcudaGetDevice(&" +
         device +
         ");\n"
         "\tcudaDeviceGetAttribute(&" +
         isAble + ", cudaDevAttrConcurrentManagedAccess, " + device +
         ");\n"
         "\tif (" +
         isAble + ") {\n" + calls +
         "\t}\n"
         "\tcudaGetLastError(); // A failed prefetch is no error.\n"
         "}";
}

bool callsAnyOf(const SyntaxNode& code, llvm::ArrayRef<llvm::StringRef> names) {
  return reaches(code, [&](const SyntaxNode& node) {
    const auto isSpelled = [&](llvm::StringRef name) { return spells(node, name); };
    return (&node == &code || node.is(Syntax::Function)) && llvm::any_of(names, isSpelled);
  });
}

/// The statement, moved out of the loops in which the host does not touch the buffers.
const SyntaxNode& outsideLoops(const SyntaxNode& node, const Nodes& hostAccesses) {
  const SyntaxNode* loop =
      enclosing(node, [](const SyntaxNode& each) { return isLoop(each) || each.is(Syntax::Lambda); });
  const auto isInLoop = [&](const SyntaxNode* access) { return isWithin(*access, *loop); };
  return loop && isLoop(*loop) && llvm::none_of(hostAccesses, isInLoop) ? outsideLoops(*loop, hostAccesses)
                                                                        : statementOf(node);
}

/// ", stream", or nothing for the default stream.
std::string streamAt(const SyntaxNode& place, const SyntaxNode& launch, Audit& audit) {
  const SyntaxNode& stream = partOf(launch, LaunchPart::Stream);
  // A prefetch would invalidate a capture, whichever stream is being captured.
  audit.require(!spellsAnywhere(*place.file->tree, "cudaStreamBeginCapture") &&
                    !spellsAnywhere(*place.file->tree, "cuStreamBeginCapture"),
                "a stream may be being captured into a graph");
  if (stream.is(Syntax::Absent)) return "";
  const auto isUnderstood = [](const SyntaxNode& use) {
    const SyntaxNode* call = enclosing(
        use, [](const SyntaxNode& each) { return each.is(Syntax::Call) || each.is(Syntax::Launch); });
    return use.is(Syntax::Name) && call &&
           (call->is(Syntax::Launch) || call->callee == Callee::Standard || call->declaration);
  };
  if (stream.declaration) audit.understandsUses(*stream.declaration, isUnderstood);
  audit.require(meansTheSameAt(stream, place) && !isOptionalAt(stream, place),
                "the launch's stream may be another one there");
  return ", " + stream.text().str();
}

FixOffer prefetchAt(const SyntaxNode& place, const SyntaxNode& launch, const Nodes& allocations,
                    Destination to, const CheckContext& context) {
  Audit audit(context);
  std::vector<std::string> extents;
  Nodes functions{&rootOf(place)};
  for (const SyntaxNode* allocation : allocations) {
    extents.push_back(extentAt(place, *allocation, audit));
    functions.push_back(&rootOf(*allocation));
  }
  if (!place.file || llvm::is_contained(extents, "")) return audit.refusal();
  const std::string stream = streamAt(place, launch, audit);
  audit.require(!callsAnyOf(place, {"cudaSetDevice", "cudaStreamDestroy", "cudaDeviceReset"}) &&
                    (to == Destination::Device || !callsAnyOf(place, {"cudaFree"})),
                "the device, the stream or the buffer changes at " + placeOf(place));

  const std::string device = freshName("device", functions);
  const std::string calls =
      callsFor(extents, to == Destination::Device ? device : "", stream, context.unit().runtimeVersion);
  const std::string code = guarded(calls, device, freshName("canPrefetch", functions));
  Patch patch;
  patch.surround(place, to == Destination::Device ? code : "", to == Destination::Host ? code : "");
  return audit.offer(patch, to == Destination::Device ? "prefetch to the GPU" : "prefetch to the host",
                     Safety::Safe);
}

FixOffer prefetch(const CheckContext& context, const HostEvent& event,
                  llvm::ArrayRef<std::pair<BufferId, const HostEvent*>> buffers, Destination to) {
  const Unit& unit = context.unit();
  const SyntaxTree& tree = unit.source.syntax();
  const SyntaxNode* launch = syntaxOf(&unit.host.launches[event.launch], context);
  Nodes hostAccesses;
  Nodes allocations;
  for (const auto& [buffer, access] : buffers) {
    llvm::append_range(hostAccesses, pathTo(access->range.begin, access->callers, tree));
    allocations.push_back(allocationOf(unit.host.buffers[buffer], tree));
  }
  FixOffer offer;
  if (!launch || llvm::is_contained(allocations, nullptr)) return offer;
  // Beside the launch, or else beside a call that leads to it.
  for (const SyntaxNode* site : pathTo(event.range.begin, event.callers, tree)) {
    if (llvm::is_contained(hostAccesses, site)) break;
    offer = prefetchAt(outsideLoops(*site, hostAccesses), *launch, allocations, to, context);
    if (offer.fix) break;
  }
  return offer;
}

} // namespace

FixOffer prefetchToDevice(const CheckContext& context, const HostEvent& launch,
                          llvm::ArrayRef<std::pair<BufferId, const HostEvent*>> buffers) {
  return prefetch(context, launch, buffers, Destination::Device);
}

FixOffer prefetchToHost(const CheckContext& context, const HostEvent& launch, const HostEvent& read) {
  return prefetch(context, launch, {{*read.target.buffer, &read}}, Destination::Host);
}

} // namespace cudalint::fixes
