#include "model/device/Primitive.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace cudalint {
namespace {

constexpr llvm::StringLiteral kPrefix = "cudalint.";
constexpr std::array<llvm::StringLiteral, 16> kNames{
    "parameter",    "special", "approximate", "unknown", "keep",   "assume",      "barrier", "grid_barrier",
    "warp_barrier", "shuffle", "ballot",      "match",   "reduce", "active_mask", "fence",   "clobber"};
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

} // namespace cudalint
