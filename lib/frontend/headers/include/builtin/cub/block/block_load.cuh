// Loads a tile, so that each thread holds a few items.
#pragma once

#include "../../cudalint/cub_tiles.h"

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class Value, int DimX, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int DimY = 1,
          int DimZ = 1, int = 0,
          class Shape = __TileShape<Value, DimX * DimY * DimZ, Items, __Route(Algorithm)>>
struct BlockLoad : __Collective<typename Shape::Storage> {
  using BlockLoad::__Collective::__Collective;

  template <class Iterator>
  CUDALINT_DEVICE void Load(Iterator tile, Value (&items)[Items], int valid = Shape::size) {
    for (int i = 0; i < Items; ++i)
      if (Shape::inMemory(i) < valid) items[i] = tile[Shape::inMemory(i)];
    Shape::template transpose<true>(this->storage_, items);
  }

  template <class Iterator, class Filler>
  CUDALINT_DEVICE void Load(Iterator tile, Value (&items)[Items], int valid, Filler filler) {
    for (Value& item : items)
      item = filler;
    Load(tile, items, valid);
  }
};

} // namespace cub
