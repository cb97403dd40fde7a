#pragma once

#include "analysis/execute/Lanes.h"

namespace cudalint {

/// Runs a step that needs nothing but its operands, up to Op::RealResize. Division by zero gives zero.
void compute(const Step& step, const Register& a, const Register& b, const Register& c, LaneMask lanes,
             Register& out);

/// The least and the greatest value among those lanes.
std::pair<uint64_t, uint64_t> extremesOf(const Register& values, LaneMask lanes);

/// Sets each lane of `out` to the made-up value of the piece for its key, such as an address.
void makeUpValues(const Register& keys, const Piece& piece, unsigned seed, LaneMask lanes, Register& out);

/// Hashes each lane's inputs. With an `occasion`, equal inputs differ between lanes and occasions.
void digestValues(const std::array<const Register*, 4>& inputs, std::optional<uint64_t> occasion,
                  LaneMask lanes, Register& out);

/// The true result of a 32-bit step in an index, if it does not fit; otherwise zero.
uint64_t overflowOf(const Step& step, uint64_t a, uint64_t b);

/// What an atomic leaves in memory. `operation` is an llvm::AtomicRMWInst::BinOp.
uint64_t applyAtomic(unsigned operation, unsigned bits, uint64_t old, uint64_t operand);

constexpr uint64_t mix(uint64_t first, uint64_t second) {
  const uint64_t stirred = (first ^ second * 0x9e3779b97f4a7c15) * 0xd6e8feb86659fd93;
  return (stirred ^ stirred >> 32) * 0xd6e8feb86659fd93 >> 8;
}

/// A plausible value for data: small integers, which keep loops short and indices near their base, and reals
/// of both signs. Odd seeds also give zeros.
inline uint64_t madeUpValue(uint64_t key, const Piece& piece, unsigned seed) {
  const auto hash = static_cast<uint32_t>(mix(key, seed + 1) >> 16);
  if (piece.bits == 1) return hash & 1;
  if (seed % 2 == 1 && hash % 4 == 0) return 0;
  if (piece.kind != ScalarKind::Real || piece.bits < 32) return 1 + ((hash >> 2 & 0xffff) * 31 >> 16);
  const float value = static_cast<float>(static_cast<int>(hash >> 2 & 255) - 95) / 8 + 0.0625F;
  return piece.bits == 32 ? std::bit_cast<uint32_t>(value)
                          : std::bit_cast<uint64_t>(static_cast<double>(value));
}

} // namespace cudalint
