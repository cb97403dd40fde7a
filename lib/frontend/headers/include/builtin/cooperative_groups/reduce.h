// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include "scan.h"

namespace cooperative_groups {

template <unsigned Size, class Value, class Operator>
CUDALINT_DEVICE Value reduce(const __Tile<Size, true>& tile, Value value, Operator combine) {
  for (unsigned bit = Size / 2; bit > 0; bit /= 2)
    value = combine(value, tile.shfl_xor(value, bit));
  return value;
}

template <unsigned Size, class Value, class Operator>
CUDALINT_DEVICE Value reduce(const __Tile<Size, false>& tile, Value value, Operator combine) {
  const Value inWarp = reduce(__Tile<32>(), value, combine);
  value = tile.shfl(inWarp, 0);
  for (unsigned leader = 32; leader < Size; leader += 32)
    value = combine(value, tile.shfl(inWarp, leader));
  return value;
}

template <class Value, class Operator>
CUDALINT_DEVICE Value reduce(const coalesced_group& group, Value value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
