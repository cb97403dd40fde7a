#include "model/device/Primitive.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace cudalint {
namespace {

constexpr llvm::StringLiteral kPrefix = "cudalint.";
constexpr std::array<llvm::StringLiteral, 25> kNames{
    "parameter",      "special",        "approximate",  "unknown",       "keep",
    "assume",         "barrier",        "grid_barrier", "cluster_wait",  "mbarrier_wait",
    "warp_barrier",   "shuffle",        "ballot",       "match",         "reduce",
    "active_mask",    "cluster_arrive", "map_shared",   "mbarrier_init", "mbarrier_arrive",
    "mbarrier_track", "commit_group",   "wait_group",   "span",          "clobber"};
constexpr std::array<llvm::StringLiteral, 4> kScopeNames{"singlethread", "block", "cluster", "device"};
static_assert(kNames.size() == static_cast<size_t>(Primitive::Clobber) + 1);

} // namespace

std::string functionNameOf(Primitive primitive) {
  return kPrefix.str() + kNames[static_cast<size_t>(primitive)].str() + ".";
}

std::optional<Primitive> primitiveNamed(llvm::StringRef functionName) {
  if (!functionName.consume_front(kPrefix)) return std::nullopt;
  const auto* found = llvm::find(kNames, functionName.split('.').first);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Primitive>(found - kNames.begin());
}

llvm::StringRef syncScopeNameOf(MemoryScope scope) { return kScopeNames[static_cast<size_t>(scope)]; }

MemoryScope scopeNamed(llvm::StringRef syncScopeName) {
  return static_cast<MemoryScope>(llvm::find(llvm::drop_end(kScopeNames), syncScopeName) -
                                  kScopeNames.begin());
}

} // namespace cudalint
