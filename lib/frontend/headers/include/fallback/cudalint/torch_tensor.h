// at::Tensor and the functions that make one, as declarations. What they do is in Torch.cpp.
#pragma once

#include "torch_accessors.h"
#include "torch_options.h"

#include <tuple>

// clang-format off
#define CUDALINT_TENSOR_FUNCTIONS(X) \
  X(abs) X(add) X(addmm) X(all) X(any) X(argmax) X(argsort) X(bmm) X(clamp) X(clamp_max) X(clamp_min) \
  X(clone) X(cos) X(cumsum) X(div) X(exp) X(flatten) X(flip) X(gather) X(index_select) X(log) \
  X(masked_fill) X(masked_select) X(matmul) X(mean) X(mm) X(mul) X(narrow) X(neg) X(nonzero) X(norm) \
  X(permute) X(pow) X(prod) X(relu) X(repeat_interleave) X(round) X(rsqrt) X(select) X(sigmoid) \
  X(sin) X(slice) X(softmax) X(sqrt) X(squeeze) X(sub) X(sum) X(t) X(tanh) X(transpose) X(unsqueeze) \
  X(where)
#define CUDALINT_TENSOR_METHODS(X) \
  X(add_) X(addmm_) X(clamp_) X(copy_) X(cpu) X(cuda) X(detach) X(div_) X(expand) X(expand_as) X(fill_) \
  X(index) X(index_put_) X(masked_fill_) X(mul_) \
  X(normal_) X(pin_memory) X(repeat) X(reshape_as) X(resize_as_) X(squeeze_) X(sub_) X(to) \
  X(toType) X(transpose_) X(true_divide_) X(type_as) X(uniform_) X(unsqueeze_) X(view_as) \
  X(zero_)
// clang-format on

namespace at {

class Tensor {
public:
  Tensor();

  int64_t size(int64_t dimension) const, stride(int64_t dimension) const;
  int64_t numel() const, dim() const, ndimension() const, element_size() const, itemsize() const,
      storage_offset() const, get_device() const;
  size_t nbytes() const;
  IntArrayRef sizes() const, strides() const;
  ScalarType scalar_type() const;
  TypeMeta dtype() const, type() const;
  Device device() const;
  Layout layout() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const, is_floating_point() const,
      requires_grad() const;
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const, is_same_size(const Tensor&) const,
      equal(const Tensor&) const;

  void *data_ptr() const, *mutable_data_ptr() const;
  const void* const_data_ptr() const;
  template <class Element>
  Element* data_ptr() const;
  template <class Element>
  Element* mutable_data_ptr() const;
  template <class Element>
  const Element* const_data_ptr() const;
  template <class Element>
  Element* data() const;
  template <class Element>
  Element item() const;
  Scalar item() const;

  template <class Element, size_t Rank>
  TensorAccessor<Element, Rank> accessor() const;
  template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  GenericPackedTensorAccessor<Element, Rank, Traits, Index> packed_accessor() const;
  template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  GenericPackedTensorAccessor<Element, Rank, Traits, Index> generic_packed_accessor() const;
  template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<Element, Rank, Traits> packed_accessor32() const;
  template <class Element, size_t Rank, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<Element, Rank, Traits> packed_accessor64() const;

  Tensor contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  Tensor view(IntArrayRef) const, view(ScalarType) const, view(TypeMeta) const, reshape(IntArrayRef) const,
      resize_(IntArrayRef, __Any = {}) const;
  Tensor new_empty(IntArrayRef, __Any = {}) const, new_zeros(IntArrayRef, __Any = {}) const,
      new_ones(IntArrayRef, __Any = {}) const, new_full(IntArrayRef, Scalar, __Any = {}) const;
  Tensor operator[](__Any) const, operator-() const, min() const, max() const;
  Tensor& operator=(Scalar), &operator+=(__Any), &operator-=(__Any), &operator*=(__Any), &operator/=(__Any);
  std::tuple<Tensor, Tensor> min(int64_t, bool = false) const, max(int64_t, bool = false) const,
      sort(CUDALINT_ANY_ARGUMENTS) const, topk(CUDALINT_ANY_ARGUMENTS) const;
  std::vector<Tensor> chunk(CUDALINT_ANY_ARGUMENTS) const, split(CUDALINT_ANY_ARGUMENTS) const,
      unbind(int64_t = 0) const;

#define CUDALINT_METHOD(name) Tensor name(CUDALINT_ANY_ARGUMENTS) const;
  CUDALINT_TENSOR_FUNCTIONS(CUDALINT_METHOD)
  CUDALINT_TENSOR_METHODS(CUDALINT_METHOD)
#undef CUDALINT_METHOD

private:
  void* description_;
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

#define CUDALINT_FUNCTION(name)                                                                              \
  Tensor name(const Tensor&, CUDALINT_ANY_ARGUMENTS), name##_out(const Tensor&, CUDALINT_ANY_ARGUMENTS);
CUDALINT_TENSOR_FUNCTIONS(CUDALINT_FUNCTION)
#undef CUDALINT_FUNCTION
#undef CUDALINT_TENSOR_FUNCTIONS
#undef CUDALINT_TENSOR_METHODS

#define CUDALINT_OPERATOR(op) Tensor operator op(const Tensor&, __Any), operator op(Scalar, const Tensor&)
CUDALINT_OPERATOR(+);
CUDALINT_OPERATOR(-);
CUDALINT_OPERATOR(*);
CUDALINT_OPERATOR(/);
CUDALINT_OPERATOR(<);
CUDALINT_OPERATOR(<=);
CUDALINT_OPERATOR(>);
CUDALINT_OPERATOR(>=);
CUDALINT_OPERATOR(==);
CUDALINT_OPERATOR(!=);
#undef CUDALINT_OPERATOR
std::ostream& operator<<(std::ostream&, const Tensor&);

#define CUDALINT_FACTORY(name)                                                                               \
  Tensor name(IntArrayRef sizes, TensorOptions options = {}, __Any = {});                                    \
  Tensor name##_like(const Tensor&, TensorOptions options = {}, __Any = {});                                 \
  Tensor name##_like(const Tensor&, MemoryFormat)
CUDALINT_FACTORY(empty);
CUDALINT_FACTORY(zeros);
CUDALINT_FACTORY(ones);
CUDALINT_FACTORY(rand);
CUDALINT_FACTORY(randn);
#undef CUDALINT_FACTORY
Tensor full(IntArrayRef sizes, Scalar, TensorOptions options = {}),
    full_like(const Tensor&, Scalar, TensorOptions options = {});
Tensor arange(CUDALINT_ANY_ARGUMENTS), eye(CUDALINT_ANY_ARGUMENTS), tensor(CUDALINT_ANY_ARGUMENTS),
    randint(CUDALINT_ANY_ARGUMENTS), from_blob(CUDALINT_ANY_ARGUMENTS), empty_strided(CUDALINT_ANY_ARGUMENTS);
Tensor reshape(const Tensor&, IntArrayRef);
int64_t numel(const Tensor&), size(const Tensor&, int64_t), stride(const Tensor&, int64_t);
Tensor cat(TensorList, int64_t dimension = 0), stack(TensorList, int64_t dimension = 0);
Tensor min(const Tensor&), max(const Tensor&), min(const Tensor&, const Tensor&),
    max(const Tensor&, const Tensor&);
std::tuple<Tensor, Tensor> min(const Tensor&, int64_t, bool = false),
    max(const Tensor&, int64_t, bool = false), sort(const Tensor&, CUDALINT_ANY_ARGUMENTS);
bool allclose(const Tensor&, CUDALINT_ANY_ARGUMENTS);
optional<Device> device_of(const Tensor&);

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
struct Slice {
  Slice(CUDALINT_ANY_ARGUMENTS);
};
} // namespace indexing

struct TensorArg {
  TensorArg(const Tensor&, const char* name, int position);
  const Tensor* operator->() const, &operator*() const;
};
using CheckedFrom = const char*;
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>), checkAllSameType(CheckedFrom, ArrayRef<TensorArg>),
    checkAllContiguous(CheckedFrom, ArrayRef<TensorArg>);

struct Context {
  void alertNotDeterministic(const char*);
};
Context& globalContext();

} // namespace at
