// PyTorch's accessors, which index a tensor through its strides.
#pragma once

#include "torch_types.h"

namespace at {

template <class Element>
struct DefaultPtrTraits {
  using PtrType = Element*;
};
template <class Element>
struct RestrictPtrTraits {
  using PtrType = Element* __restrict__;
};

template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
class TensorAccessor {
public:
  C10_HOST_DEVICE TensorAccessor(Element* data, const Index* sizes, const Index* strides)
      : data_(data), sizes_(sizes), strides_(strides) {}

  C10_HOST_DEVICE Element* data() const { return data_; }
  C10_HOST_DEVICE Index size(Index dimension) const { return sizes_[dimension]; }
  C10_HOST_DEVICE Index stride(Index dimension) const { return strides_[dimension]; }

  C10_HOST_DEVICE decltype(auto) operator[](Index index) const {
    if constexpr (Rank == 1)
      return data_[strides_[0] * index];
    else
      return TensorAccessor<Element, Rank - 1, Traits, Index>(data_ + strides_[0] * index, sizes_ + 1,
                                                              strides_ + 1);
  }

private:
  Element* data_;
  const Index *sizes_, *strides_;
};

template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
class GenericPackedTensorAccessor {
public:
  template <class Source>
  GenericPackedTensorAccessor(Element* data, const Source* sizes, const Source* strides);

  C10_HOST_DEVICE Element* data() const { return data_; }
  C10_HOST_DEVICE Index size(Index dimension) const { return sizes_[dimension]; }
  C10_HOST_DEVICE Index stride(Index dimension) const { return strides_[dimension]; }

  C10_HOST_DEVICE decltype(auto) operator[](Index index) const {
    return TensorAccessor<Element, Rank, Traits, Index>(data_, sizes_, strides_)[index];
  }

private:
  Element* data_;
  Index sizes_[Rank], strides_[Rank];
};

template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<Element, Rank, Traits, Index>;
template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<Element, Rank, Traits, int32_t>;
template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<Element, Rank, Traits, int64_t>;

} // namespace at
