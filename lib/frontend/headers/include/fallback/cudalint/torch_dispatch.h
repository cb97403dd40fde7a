// PyTorch's dispatch macros. Those that stand for a family of types run their body for one of them.
#pragma once

#include "torch_types.h"

#define CUDALINT_DISPATCH(alias, Type, selector, ...)                                                        \
  [&] {                                                                                                      \
    (void)(selector);                                                                                        \
    using alias = Type;                                                                                      \
    return __VA_ARGS__();                                                                                    \
  }()

#define AT_DISPATCH_FLOATING_TYPES(selector, name, ...)                                                      \
  CUDALINT_DISPATCH(scalar_t, float, selector, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(extra, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(extra, ...) AT_DISPATCH_FLOATING_TYPES_AND(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(extra, ...) AT_DISPATCH_FLOATING_TYPES_AND2(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES_AND AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND3 AT_DISPATCH_FLOATING_TYPES_AND3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 AT_DISPATCH_FLOATING_TYPES_AND3
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1 AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3 AT_DISPATCH_FLOATING_TYPES_AND3
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(selector, name, ...)                                              \
  CUDALINT_DISPATCH(scalar_t, ::c10::Half, selector, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(selector, name, ...)                                                       \
  CUDALINT_DISPATCH(scalar_t, ::c10::complex<float>, selector, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(selector, name, ...)                                                      \
  CUDALINT_DISPATCH(scalar_t, int, selector, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(extra, ...) AT_DISPATCH_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(selector, name, ...)                                                         \
  CUDALINT_DISPATCH(index_t, int64_t, selector, __VA_ARGS__)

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
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)
