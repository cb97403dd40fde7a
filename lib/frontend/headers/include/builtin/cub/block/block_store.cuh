// Stores a tile of which each thread holds a few items.
#pragma once

#include "../../cudalint/cub_tiles.h"

namespace cub {

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class Value, int DimX, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int DimY = 1,
          int DimZ = 1, int = 0,
          class Shape = __TileShape<Value, DimX * DimY * DimZ, Items, __Route(Algorithm)>>
struct BlockStore : __Collective<typename Shape::Storage> {
  using BlockStore::__Collective::__Collective;

  template <class Iterator>
  CUDALINT_DEVICE void Store(Iterator tile, Value (&items)[Items], int valid = Shape::size) {
    Shape::template transpose<false>(this->storage_, items);
    for (int i = 0; i < Items; ++i)
      if (Shape::inMemory(i) < valid) tile[Shape::inMemory(i)] = items[i];
  }
};

} // namespace cub
