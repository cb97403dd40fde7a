#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

constexpr unsigned kFirstWithLocations = 13000;

enum class Destination : uint8_t { Device, Host };

/// "x, n * sizeof(float)" from the buffer's allocation; empty unless both still mean that at `place`.
std::string extentAt(const SyntaxNode& place, const Buffer& buffer, const SyntaxTree& tree) {
  const SyntaxNode* start = tree.nodeAt(buffer.allocatedAt);
  const Nodes calls =
      start
          ? findAll(*start, [](const SyntaxNode& node) { return node.is(Syntax::Call, "cudaMallocManaged"); })
          : Nodes();
  if (calls.size() != 1) return "";
  const SyntaxNode& address = core((*calls.front())[0]);
  const SyntaxNode& bytes = (*calls.front())[1];
  if (!address.is(Syntax::Unary, "&") || !address[0].is(Syntax::Name) || !address[0].declaration) return "";
  const SyntaxNode& pointer = address[0];
  const auto resetsIt = [&](const SyntaxNode* use) { return use != &pointer && mayModify(*use); };
  if (!isInScope(*pointer.declaration, place) || llvm::any_of(pointer.declaration->uses, resetsIt) ||
      !meansTheSameAt(bytes, place))
    return "";
  return pointer.name + ", " + bytes.text().str();
}

/// Without a toolkit to tell the signature, the preprocessor chooses.
std::string callsFor(llvm::ArrayRef<std::string> extents, Destination to, llvm::StringRef stream,
                     unsigned version) {
  const bool isDevice = to == Destination::Device;
  const auto callsWith = [&](llvm::StringRef destination) {
    std::string calls;
    for (const std::string& extent : extents)
      calls += llvm::formatv("{0}cudaMemPrefetchAsync({1}, {2}{3});", calls.empty() ? "" : "\n", extent,
                             destination, stream);
    return calls;
  };
  std::string modern = callsWith(isDevice ? "cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0"
                                          : "cudaMemLocation{cudaMemLocationTypeHost, 0}, 0");
  std::string classic = callsWith(isDevice ? "0" : "cudaCpuDeviceId");
  if (version != 0) return version >= kFirstWithLocations ? modern : classic;
  return llvm::formatv("#if CUDART_VERSION >= {0}\n{1}\n#else\n{2}\n#endif", kFirstWithLocations, modern,
                       classic);
}

bool choosesAnotherDevice(const SyntaxTree& tree) {
  return llvm::any_of(tree.nodes, [](const SyntaxNode& node) {
    return node.is(Syntax::Call, "cudaSetDevice") && !node.children.empty() && node[0].value != 0;
  });
}

/// The statement, moved out of the loops in which the host does not touch the buffers.
const SyntaxNode& outsideLoops(const SyntaxNode& node, const Nodes& hostAccesses) {
  const SyntaxNode* loop = enclosing(node, isLoop);
  const auto isInLoop = [&](const SyntaxNode* access) { return isWithin(*access, *loop); };
  return loop && llvm::none_of(hostAccesses, isInLoop) ? outsideLoops(*loop, hostAccesses)
                                                       : statementOf(node);
}

/// ", stream", or nothing for the default stream.
std::optional<std::string> streamAt(const SyntaxNode& place, const HostEvent& event,
                                    const CheckContext& context) {
  const SyntaxNode* launch = syntaxOf(&context.unit().host.launches[event.launch], context);
  if (!launch) return std::nullopt;
  const SyntaxNode& stream = partOf(*launch, LaunchPart::Stream);
  if (stream.is(Syntax::Absent)) return "";
  return meansTheSameAt(stream, place) ? std::optional(", " + stream.text().str()) : std::nullopt;
}

std::optional<Fix> prefetch(const CheckContext& context, const HostEvent& launch,
                            llvm::ArrayRef<std::pair<BufferId, const HostEvent*>> buffers, Destination to) {
  const Unit& unit = context.unit();
  const SyntaxTree& tree = unit.source.syntax();
  Nodes hostAccesses;
  for (const HostEvent* access : llvm::make_second_range(buffers))
    llvm::append_range(hostAccesses, pathTo(access->range.begin, access->callers, tree));

  // Beside the launch, or else beside a call that leads to it.
  for (const SyntaxNode* site : pathTo(launch.range.begin, launch.callers, tree)) {
    if (llvm::is_contained(hostAccesses, site)) break;
    const SyntaxNode& place = outsideLoops(*site, hostAccesses);
    std::vector<std::string> extents;
    for (const BufferId buffer : llvm::make_first_range(buffers))
      extents.push_back(extentAt(place, unit.host.buffers[buffer], tree));
    const std::optional<std::string> stream = streamAt(place, launch, context);
    if (!stream || llvm::is_contained(extents, "")) continue;

    const std::string calls = callsFor(extents, to, *stream, unit.runtimeVersion);
    Patch patch;
    patch.surround(place, to == Destination::Device ? calls : "", to == Destination::Host ? calls : "");
    return patch.safeFix(to == Destination::Device ? "prefetch to the GPU" : "prefetch to the host");
  }
  return std::nullopt;
}

} // namespace

std::optional<Fix> prefetchToDevice(const CheckContext& context, const HostEvent& launch,
                                    llvm::ArrayRef<std::pair<BufferId, const HostEvent*>> buffers) {
  if (choosesAnotherDevice(context.unit().source.syntax())) return std::nullopt;
  return prefetch(context, launch, buffers, Destination::Device);
}

std::optional<Fix> prefetchToHost(const CheckContext& context, const HostEvent& launch,
                                  const HostEvent& read) {
  return prefetch(context, launch, {{*read.target.buffer, &read}}, Destination::Host);
}

} // namespace cudalint::fixes
