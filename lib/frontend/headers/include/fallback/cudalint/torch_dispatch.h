// PyTorch's dispatch macros. Those that stand for a family of types run their body for one type of each size,
// and for each type that is added by name.
#pragma once

#include "torch_types.h"

#define CUDALINT_OTHERWISE(alias, Type, ...)                                                                 \
  default: {                                                                                                 \
    using alias = Type;                                                                                      \
    return __VA_ARGS__();                                                                                    \
  }
#define CUDALINT_DISPATCH(selector, ...)                                                                     \
  [&] {                                                                                                      \
    switch (::c10::ScalarType(selector)) { __VA_ARGS__ }                                                     \
  }()
#define CUDALINT_FLOATING(...)                                                                               \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) CUDALINT_OTHERWISE(scalar_t, float, __VA_ARGS__)
#define CUDALINT_SMALL_INTEGRAL(...)                                                                         \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)
#define CUDALINT_INTEGRAL(...)                                                                               \
  CUDALINT_SMALL_INTEGRAL(__VA_ARGS__)                                                                       \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__) CUDALINT_OTHERWISE(scalar_t, int, __VA_ARGS__)
#define CUDALINT_ALL(...) CUDALINT_SMALL_INTEGRAL(__VA_ARGS__) CUDALINT_FLOATING(__VA_ARGS__)
#define CUDALINT_AND0(family, selector, name, ...) CUDALINT_DISPATCH(selector, family(__VA_ARGS__))
#define CUDALINT_AND1(family, a, selector, name, ...)                                                        \
  CUDALINT_DISPATCH(selector, AT_DISPATCH_CASE(a, __VA_ARGS__) family(__VA_ARGS__))
#define CUDALINT_AND2(family, a, b, selector, name, ...)                                                     \
  CUDALINT_DISPATCH(selector,                                                                                \
                    AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__) family(__VA_ARGS__))
#define CUDALINT_AND3(family, a, b, c, selector, name, ...)                                                  \
  CUDALINT_DISPATCH(selector, AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__)              \
                                  AT_DISPATCH_CASE(c, __VA_ARGS__) family(__VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) CUDALINT_AND0(CUDALINT_FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) CUDALINT_AND1(CUDALINT_FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) CUDALINT_AND2(CUDALINT_FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) CUDALINT_AND3(CUDALINT_FLOATING, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) CUDALINT_AND0(CUDALINT_ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) CUDALINT_AND1(CUDALINT_ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) CUDALINT_AND2(CUDALINT_ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) CUDALINT_AND3(CUDALINT_ALL, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) AT_DISPATCH_FLOATING_TYPES_AND(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_ALL_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND AT_DISPATCH_ALL_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_ALL_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 AT_DISPATCH_ALL_TYPES_AND3
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1 AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3 AT_DISPATCH_FLOATING_TYPES_AND3
#define AT_DISPATCH_INTEGRAL_TYPES(...) CUDALINT_AND0(CUDALINT_INTEGRAL, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) CUDALINT_AND1(CUDALINT_INTEGRAL, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(selector, name, ...)                                              \
  CUDALINT_DISPATCH(selector, CUDALINT_OTHERWISE(scalar_t, ::c10::Half, __VA_ARGS__))
#define AT_DISPATCH_COMPLEX_TYPES(selector, name, ...)                                                       \
  CUDALINT_DISPATCH(selector, AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__)                           \
                                  CUDALINT_OTHERWISE(scalar_t, ::c10::complex<float>, __VA_ARGS__))
#define AT_DISPATCH_INDEX_TYPES(selector, name, ...)                                                         \
  CUDALINT_DISPATCH(selector, AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)             \
                                  CUDALINT_OTHERWISE(index_t, int64_t, __VA_ARGS__))

#define AT_DISPATCH_SWITCH(selector, name, ...)                                                              \
  [&] {                                                                                                      \
    switch (::c10::ScalarType(selector)) {                                                                   \
      __VA_ARGS__                                                                                            \
    default: throw ::c10::Error();                                                                           \
    }                                                                                                        \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(tag, alias, ...)                                                     \
  case tag: {                                                                                                \
    using alias = typename ::c10::ScalarTypeToCPPType<tag>::type;                                            \
    return __VA_ARGS__();                                                                                    \
  }
#define AT_DISPATCH_CASE(tag, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(tag, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                                                 \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                                 \
  CUDALINT_SMALL_INTEGRAL(__VA_ARGS__)                                                                       \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)
