// Warp matrix operations. The analysis knows these functions by name, so they have no bodies.
#pragma once

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

/// The type in which a fragment keeps its elements, and how many elements go into one.
template <class Element>
struct __Storage {
  using type = Element;
  static constexpr int packing = 1;
};
template <>
struct __Storage<precision::tf32> {
  using type = float;
  static constexpr int packing = 1;
};
template <>
struct __Storage<experimental::precision::u4> {
  using type = unsigned;
  static constexpr int packing = 8;
};
template <>
struct __Storage<experimental::precision::s4> {
  using type = int;
  static constexpr int packing = 8;
};
template <>
struct __Storage<experimental::precision::b1> {
  using type = unsigned;
  static constexpr int packing = 32;
};

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct __align__(8) fragment {
  using element_type = Element;
  using storage_element_type = typename __Storage<Element>::type;

  // A lane holds a 32nd of the tile, except that operands in half always take 16 elements.
  static constexpr int num_elements = __is_same(Use, accumulator)  ? Rows * Columns / 32
                                      : __is_same(Element, __half) ? 16
                                      : __is_same(Use, matrix_a)   ? Rows * Depth / 32
                                                                   : Depth * Columns / 32;
  static constexpr int num_storage_elements = num_elements / __Storage<Element>::packing;

  storage_element_type x[num_storage_elements];
};

template <class Fragment>
__device__ void fill_fragment(Fragment&, typename Fragment::storage_element_type value);
template <class Fragment, class Element>
__device__ void load_matrix_sync(Fragment&, const Element* tile, unsigned stride);
template <class Fragment, class Element>
__device__ void load_matrix_sync(Fragment&, const Element* tile, unsigned stride, layout_t);
template <class Fragment, class Element>
__device__ void store_matrix_sync(Element* tile, const Fragment&, unsigned stride, layout_t);
template <class Result, class Left, class Right, class Addend>
__device__ void mma_sync(Result&, const Left&, const Right&, const Addend&, bool saturate = false);
template <class Result, class Left, class Right>
__device__ void bmma_sync(Result&, const Left&, const Right&, const Result&,
                          experimental::bmmaBitOp = experimental::bmmaBitOpXOR,
                          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC);

CUDALINT_PURE float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
