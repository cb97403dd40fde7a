// The small values that describe a PyTorch tensor: its shape, device and options.
#pragma once

#include "torch_types.h"

#include <array>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace c10 {

using std::nullopt;
using std::optional;
using std::string_view;

/// Stands for a parameter whose value no kernel depends on.
struct __Any {
  __Any();
  __Any(std::initializer_list<__Any>);
  template <class Type>
  __Any(const Type&);
};
#define CUDALINT_ANY_ARGUMENTS                                                                               \
  ::c10::__Any = {}, ::c10::__Any = {}, ::c10::__Any = {}, ::c10::__Any = {}, ::c10::__Any = {}

template <class Element>
struct ArrayRef {
  ArrayRef();
  ArrayRef(const Element&);
  ArrayRef(std::initializer_list<Element>);
  ArrayRef(const std::vector<Element>&);
  ArrayRef(const Element*, size_t count);
  template <size_t Count>
  ArrayRef(const Element (&)[Count]);
  template <size_t Count>
  ArrayRef(const std::array<Element, Count>&);

  const Element& operator[](size_t) const, &at(size_t) const, &front() const, &back() const;
  const Element *data() const, *begin() const, *end() const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t first, size_t count = 0) const;
  std::vector<Element> vec() const;
  bool operator==(ArrayRef) const, operator!=(ArrayRef) const;

private:
  const Element* data_;
  size_t length_;
};
using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;

struct Scalar {
  template <class Number, class = std::enable_if_t<std::is_convertible<Number, double>::value>>
  Scalar(Number);
  template <class Number>
  Number to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
  int64_t toLong() const;
};

enum class DeviceType : int8_t { CPU, CUDA };
enum class Layout : int8_t { Strided, Sparse };
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
using DeviceIndex = int8_t;

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string&);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const;
  bool operator==(const Device&) const, operator!=(const Device&) const;
};

struct TensorOptions;

/// The result of both dtype() and the older type().
struct TypeMeta {
  operator ScalarType() const;
  ScalarType toScalarType() const, scalarType() const;
  size_t itemsize() const;
  bool is_cuda() const;
};

struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType);
  TensorOptions(TypeMeta);
  TensorOptions(DeviceType);
  TensorOptions(Device);
  TypeMeta dtype() const;
  Device device() const;
  template <class Element>
  TensorOptions dtype() const;
  TensorOptions dtype(__Any) const, device(__Any, __Any = {}) const, layout(__Any) const,
      requires_grad(bool) const, pinned_memory(bool) const, memory_format(__Any) const;
};
TensorOptions dtype(__Any), device(__Any);

struct DeviceGuard {
  explicit DeviceGuard(__Any = {});
};
using OptionalDeviceGuard = DeviceGuard;

template <class Type>
using intrusive_ptr = std::shared_ptr<Type>;
template <class Type, class... Arguments>
intrusive_ptr<Type> make_intrusive(Arguments&&...);

template <class... Parts>
std::string str(const Parts&...);
template <class Element>
std::ostream& operator<<(std::ostream&, ArrayRef<Element>);
std::ostream& operator<<(std::ostream&, ScalarType), &operator<<(std::ostream&, Device);

} // namespace c10
