#pragma once

#include <stdlib.h>

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LOG2E 1.4426950408889634
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };

#define CUDALINT_UNARY(name)                                                                                 \
  extern "C" double name(double) noexcept;                                                                   \
  extern "C" float name##f(float) noexcept;
#define CUDALINT_BINARY(name)                                                                                \
  extern "C" double name(double, double) noexcept;                                                           \
  extern "C" float name##f(float, float) noexcept;
CUDALINT_UNARY(acos) CUDALINT_UNARY(acosh) CUDALINT_UNARY(asin) CUDALINT_UNARY(asinh) CUDALINT_UNARY(atan)
CUDALINT_UNARY(atanh) CUDALINT_UNARY(cbrt) CUDALINT_UNARY(ceil) CUDALINT_UNARY(cos) CUDALINT_UNARY(cosh)
CUDALINT_UNARY(erf) CUDALINT_UNARY(erfc) CUDALINT_UNARY(exp) CUDALINT_UNARY(exp2) CUDALINT_UNARY(expm1)
CUDALINT_UNARY(fabs) CUDALINT_UNARY(floor) CUDALINT_UNARY(lgamma) CUDALINT_UNARY(log) CUDALINT_UNARY(log10)
CUDALINT_UNARY(log1p) CUDALINT_UNARY(log2) CUDALINT_UNARY(logb) CUDALINT_UNARY(nearbyint) CUDALINT_UNARY(rint)
CUDALINT_UNARY(round) CUDALINT_UNARY(sin) CUDALINT_UNARY(sinh) CUDALINT_UNARY(sqrt) CUDALINT_UNARY(tan)
CUDALINT_UNARY(tanh) CUDALINT_UNARY(tgamma) CUDALINT_UNARY(trunc)
CUDALINT_BINARY(atan2) CUDALINT_BINARY(copysign) CUDALINT_BINARY(fdim) CUDALINT_BINARY(fmax)
CUDALINT_BINARY(fmin) CUDALINT_BINARY(fmod) CUDALINT_BINARY(hypot) CUDALINT_BINARY(nextafter)
CUDALINT_BINARY(pow) CUDALINT_BINARY(remainder)
#undef CUDALINT_UNARY
#undef CUDALINT_BINARY

bool isnan(double), isinf(double), isfinite(double);
double abs(double);
