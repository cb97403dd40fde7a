// A tensor's layout as a kernel argument, and the offset of its n-th element.
#pragma once

#include "../../ATen.h"

#define MAX_TENSORINFO_DIMS 25

namespace at::cuda::detail {

template <class Element, class Index>
struct TensorInfo {
  Element* data;
  Index sizes[MAX_TENSORINFO_DIMS], strides[MAX_TENSORINFO_DIMS];
  int dims;

  void reduceDim(int dimension);
  int collapseDims(int kept = -1);
  C10_HOST_DEVICE bool isContiguous() const { return dims == 1 && strides[0] == 1; }
};

/// A negative `Rank` stands for the tensor's own.
template <class Element, class Index, int Rank>
struct IndexToOffset {
  static C10_HOST_DEVICE Index get(Index position, const TensorInfo<Element, Index>& tensor) {
    Index offset = 0;
    for (int axis = Rank < 0 ? tensor.dims : Rank; --axis > 0; position /= tensor.sizes[axis])
      offset += position % tensor.sizes[axis] * tensor.strides[axis];
    return offset + position * tensor.strides[0];
  }
};

template <class Element, class Index>
TensorInfo<Element, Index> getTensorInfo(const Tensor&);
bool canUse32BitIndexMath(const Tensor&, int64_t limit = INT32_MAX);

} // namespace at::cuda::detail
