// PyTorch's checks and element types.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <limits>
#include <stdint.h>
#include <type_traits>

#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE __forceinline__
#define C10_RESTRICT __restrict__
#define C10_UNUSED __attribute__((unused))
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define TORCH_API
#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 6

#define TORCH_CHECK(condition, ...)                                                                          \
  if (!(condition)) {                                                                                        \
    throw ::c10::Error();                                                                                    \
  }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define AT_ERROR(...) throw ::c10::Error()
#define TORCH_WARN(...) (void)0
#define TORCH_WARN_ONCE(...) (void)0
#define C10_CUDA_CHECK(...) TORCH_CHECK((__VA_ARGS__) == cudaSuccess)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define CUDA_KERNEL_ASSERT(...) assert((__VA_ARGS__))

namespace c10 {

struct Error {
  const char* what() const;
};

#define CUDALINT_TORCH_OPERATOR(Type, op, Other, Result)                                                     \
  C10_HOST_DEVICE inline Result operator op(Type a, Other b) { return (float)a op b; }                       \
  C10_HOST_DEVICE inline Result operator op(Other a, Type b) { return a op(float) b; }
#define CUDALINT_TORCH_ARITHMETIC(Type, op)                                                                  \
  C10_HOST_DEVICE inline Type operator op(Type a, Type b) { return (float)a op(float) b; }                   \
  C10_HOST_DEVICE inline Type& operator op## = (Type & a, Type b) { return a = a op b; }                     \
  C10_HOST_DEVICE inline float& operator op## = (float& a, Type b) { return a = a op(float) b; }             \
  CUDALINT_TORCH_OPERATOR(Type, op, float, float)                                                            \
  CUDALINT_TORCH_OPERATOR(Type, op, double, double)                                                          \
  CUDALINT_TORCH_OPERATOR(Type, op, int, Type)                                                               \
  CUDALINT_TORCH_OPERATOR(Type, op, int64_t, Type)
#define CUDALINT_TORCH_RELATION(Type, op)                                                                    \
  C10_HOST_DEVICE inline bool operator op(Type a, Type b) { return (float)a op(float) b; }                   \
  CUDALINT_TORCH_OPERATOR(Type, op, float, bool)                                                             \
  CUDALINT_TORCH_OPERATOR(Type, op, double, bool)                                                            \
  CUDALINT_TORCH_OPERATOR(Type, op, int, bool)
#define CUDALINT_TORCH_FLOAT(Type, Native, Cuda)                                                             \
  struct Type {                                                                                              \
    unsigned short x;                                                                                        \
    struct from_bits_t {};                                                                                   \
    static constexpr from_bits_t from_bits() { return {}; }                                                  \
    Type() = default;                                                                                        \
    constexpr Type(unsigned short bits, from_bits_t) : x(bits) {}                                            \
    constexpr Type(float value) : x(__builtin_bit_cast(unsigned short, (Native)value)) {}                    \
    C10_HOST_DEVICE Type(const Cuda& value) : x(*(const unsigned short*)&value) {}                           \
    constexpr operator float() const { return __builtin_bit_cast(Native, x); }                               \
    C10_HOST_DEVICE operator Cuda() const { return Cuda##_raw{x}; }                                          \
  };                                                                                                         \
  CUDALINT_TORCH_OPERATORS(Type)
/// No kernel's addresses depend on the value of an 8-bit real, so any conversion will do.
#define CUDALINT_TORCH_FLOAT8(Type)                                                                          \
  struct Type {                                                                                              \
    uint8_t x;                                                                                               \
    struct from_bits_t {};                                                                                   \
    static constexpr from_bits_t from_bits() { return {}; }                                                  \
    Type() = default;                                                                                        \
    constexpr Type(uint8_t bits, from_bits_t) : x(bits) {}                                                   \
    constexpr Type(float value) : x(__builtin_bit_cast(unsigned, value) >> 24) {}                            \
    constexpr operator float() const { return __builtin_bit_cast(float, (unsigned)x << 24); }                \
  };                                                                                                         \
  CUDALINT_TORCH_OPERATORS(Type)
#define CUDALINT_TORCH_OPERATORS(Type)                                                                       \
  C10_HOST_DEVICE inline Type operator-(Type a) { return -(float)a; }                                        \
  __device__ inline Type __ldg(const Type* address) { return *address; }                                     \
  CUDALINT_TORCH_ARITHMETIC(Type, +)                                                                         \
  CUDALINT_TORCH_ARITHMETIC(Type, -)                                                                         \
  CUDALINT_TORCH_ARITHMETIC(Type, *)                                                                         \
  CUDALINT_TORCH_ARITHMETIC(Type, /)                                                                         \
  CUDALINT_TORCH_RELATION(Type, ==)                                                                          \
  CUDALINT_TORCH_RELATION(Type, !=)                                                                          \
  CUDALINT_TORCH_RELATION(Type, <)                                                                           \
  CUDALINT_TORCH_RELATION(Type, <=)                                                                          \
  CUDALINT_TORCH_RELATION(Type, >)                                                                           \
  CUDALINT_TORCH_RELATION(Type, >=)
CUDALINT_TORCH_FLOAT(Half, _Float16, __half)
CUDALINT_TORCH_FLOAT(BFloat16, __bf16, __nv_bfloat16)
CUDALINT_TORCH_FLOAT8(Float8_e4m3fn)
CUDALINT_TORCH_FLOAT8(Float8_e4m3fnuz)
CUDALINT_TORCH_FLOAT8(Float8_e5m2)
CUDALINT_TORCH_FLOAT8(Float8_e5m2fnuz)
#undef CUDALINT_TORCH_FLOAT8
#undef CUDALINT_TORCH_OPERATORS
#undef CUDALINT_TORCH_FLOAT
#undef CUDALINT_TORCH_RELATION
#undef CUDALINT_TORCH_ARITHMETIC
#undef CUDALINT_TORCH_OPERATOR

template <class Real>
struct alignas(2 * sizeof(Real)) complex {
  using value_type = Real;
  Real real_, imag_;
  constexpr complex(Real real = 0, Real imaginary = 0) : real_(real), imag_(imaginary) {}
  constexpr Real real() const { return real_; }
  constexpr Real imag() const { return imag_; }
  friend constexpr complex operator+(complex a, complex b) { return {a.real_ + b.real_, a.imag_ + b.imag_}; }
  friend constexpr complex operator-(complex a, complex b) { return {a.real_ - b.real_, a.imag_ - b.imag_}; }
  friend constexpr complex operator*(complex a, complex b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
  }
  C10_HOST_DEVICE complex& operator+=(complex other) { return *this = *this + other; }
  C10_HOST_DEVICE complex& operator*=(complex other) { return *this = *this * other; }
};

// clang-format off
#define CUDALINT_SCALAR_TYPES(X) \
  X(Byte, 0, uint8_t) X(Char, 1, int8_t) X(Short, 2, int16_t) X(Int, 3, int) X(Long, 4, int64_t) \
  X(Half, 5, c10::Half) X(Float, 6, float) X(Double, 7, double) X(ComplexFloat, 9, complex<float>) \
  X(ComplexDouble, 10, complex<double>) X(Bool, 11, bool) X(BFloat16, 15, c10::BFloat16) \
  X(Float8_e5m2, 23, c10::Float8_e5m2) X(Float8_e4m3fn, 24, c10::Float8_e4m3fn) \
  X(Float8_e5m2fnuz, 25, c10::Float8_e5m2fnuz) X(Float8_e4m3fnuz, 26, c10::Float8_e4m3fnuz) \
  X(UInt16, 27, uint16_t) X(UInt32, 28, uint32_t) X(UInt64, 29, uint64_t)
// clang-format on

#define CUDALINT_ENUMERATOR(name, number, Type) name = number,
enum class ScalarType : int8_t { CUDALINT_SCALAR_TYPES(CUDALINT_ENUMERATOR) };
#undef CUDALINT_ENUMERATOR

template <ScalarType>
struct ScalarTypeToCPPType;
template <class>
struct CppTypeToScalarType;
#define CUDALINT_SCALAR_TYPE(name, number, Type)                                                             \
  constexpr ScalarType k##name = ScalarType::name;                                                           \
  template <>                                                                                                \
  struct ScalarTypeToCPPType<k##name> {                                                                      \
    using type = Type;                                                                                       \
  };                                                                                                         \
  template <>                                                                                                \
  struct CppTypeToScalarType<Type> {                                                                         \
    static constexpr ScalarType value = k##name;                                                             \
  };
CUDALINT_SCALAR_TYPES(CUDALINT_SCALAR_TYPE)
#undef CUDALINT_SCALAR_TYPE
#undef CUDALINT_SCALAR_TYPES

const char* toString(ScalarType);
size_t elementSize(ScalarType);

template <class Type>
struct __Widened {
  using type = Type;
};
template <>
struct __Widened<Half> {
  using type = float;
};
template <>
struct __Widened<BFloat16> {
  using type = float;
};

template <class Type>
struct __SmallRealLimits {
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false;
  static constexpr Type max() { return 448.0f; }
  static constexpr Type lowest() { return -448.0f; }
  static constexpr Type min() { return 0.015625f; }
  static constexpr Type epsilon() { return 0.125f; }
  static constexpr Type infinity() { return __builtin_inff(); }
  static constexpr Type quiet_NaN() { return __builtin_nanf(""); }
};

} // namespace c10

#define CUDALINT_TORCH_LIMITS(Type)                                                                          \
  template <>                                                                                                \
  struct std::numeric_limits<c10::Type> : c10::__SmallRealLimits<c10::Type> {}
CUDALINT_TORCH_LIMITS(Half);
CUDALINT_TORCH_LIMITS(BFloat16);
CUDALINT_TORCH_LIMITS(Float8_e4m3fn);
CUDALINT_TORCH_LIMITS(Float8_e4m3fnuz);
CUDALINT_TORCH_LIMITS(Float8_e5m2);
CUDALINT_TORCH_LIMITS(Float8_e5m2fnuz);
#undef CUDALINT_TORCH_LIMITS

namespace at {
using namespace c10;
template <class Type>
struct numeric_limits : std::numeric_limits<Type> {
  static constexpr Type lower_bound() { return std::numeric_limits<Type>::lowest(); }
  static constexpr Type upper_bound() { return std::numeric_limits<Type>::max(); }
};
template <class Type>
using opmath_type = typename __Widened<Type>::type;
template <class Type, bool OnGpu>
using acc_type = typename std::conditional<std::is_integral<Type>::value, int64_t, opmath_type<Type>>::type;
template <class Value>
constexpr Value ceil_div(Value a, Value b) {
  return (a + b - 1) / b;
}
template <class Value>
constexpr Value round_up(Value a, Value b) {
  return ceil_div(a, b) * b;
}
} // namespace at
