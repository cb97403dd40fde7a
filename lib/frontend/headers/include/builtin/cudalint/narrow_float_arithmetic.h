// A part of narrow_float.h: arithmetic, comparisons and operators, all computed in float.

// Each of these defines a function on scalars from a formula in floats, and its twin on pairs.
#define CUDALINT_UNARY(name, pairName, formula)                                                              \
  CUDALINT_BOTH CUDALINT_SCALAR name(CUDALINT_SCALAR first) {                                                \
    const float a = CUDALINT_WIDEN(first);                                                                   \
    return CUDALINT_NARROW(formula);                                                                         \
  }                                                                                                          \
  CUDALINT_BOTH CUDALINT_PAIR pairName(CUDALINT_PAIR a) { return {name(a.x), name(a.y)}; }
#define CUDALINT_BINARY(name, pairName, formula)                                                             \
  CUDALINT_BOTH CUDALINT_SCALAR name(CUDALINT_SCALAR first, CUDALINT_SCALAR second) {                        \
    const float a = CUDALINT_WIDEN(first), b = CUDALINT_WIDEN(second);                                       \
    return CUDALINT_NARROW(formula);                                                                         \
  }                                                                                                          \
  CUDALINT_BOTH CUDALINT_PAIR pairName(CUDALINT_PAIR a, CUDALINT_PAIR b) {                                   \
    return {name(a.x, b.x), name(a.y, b.y)};                                                                 \
  }
#define CUDALINT_FUSED(suffix, finish)                                                                       \
  CUDALINT_BOTH CUDALINT_SCALAR __hfma##suffix(CUDALINT_SCALAR a, CUDALINT_SCALAR b, CUDALINT_SCALAR c) {    \
    const float sum = CUDALINT_WIDEN(a) * CUDALINT_WIDEN(b) + CUDALINT_WIDEN(c);                             \
    return CUDALINT_NARROW(finish);                                                                          \
  }                                                                                                          \
  CUDALINT_BOTH CUDALINT_PAIR __hfma2##suffix(CUDALINT_PAIR a, CUDALINT_PAIR b, CUDALINT_PAIR c) {           \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                                   \
  }
#define CUDALINT_COMPARISON(name, formula)                                                                   \
  CUDALINT_BOTH bool __h##name(CUDALINT_SCALAR first, CUDALINT_SCALAR second) {                              \
    const float a = CUDALINT_WIDEN(first), b = CUDALINT_WIDEN(second);                                       \
    return formula;                                                                                          \
  }                                                                                                          \
  CUDALINT_BOTH bool __hb##name##2(CUDALINT_PAIR a, CUDALINT_PAIR b) {                                       \
    return __h##name(a.x, b.x) & __h##name(a.y, b.y);                                                        \
  }                                                                                                          \
  CUDALINT_BOTH CUDALINT_PAIR __h##name##2(CUDALINT_PAIR a, CUDALINT_PAIR b) {                               \
    return {CUDALINT_NARROW(__h##name(a.x, b.x)), CUDALINT_NARROW(__h##name(a.y, b.y))};                     \
  }                                                                                                          \
  CUDALINT_BOTH unsigned __h##name##2_mask(CUDALINT_PAIR a, CUDALINT_PAIR b) {                               \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                                \
  }

#define CUDALINT_SATURATED(value) fminf(fmaxf(value, 0.0f), 1.0f)
#define CUDALINT_ARITHMETIC(name, formula)                                                                   \
  CUDALINT_BINARY(__h##name, __h##name##2, formula)                                                          \
  CUDALINT_BINARY(__h##name##_rn, __h##name##2_rn, formula)                                                  \
  CUDALINT_BINARY(__h##name##_sat, __h##name##2_sat, CUDALINT_SATURATED(formula))
CUDALINT_ARITHMETIC(add, (a + b))
CUDALINT_ARITHMETIC(sub, (a - b))
CUDALINT_ARITHMETIC(mul, (a * b))
CUDALINT_BINARY(__hdiv, __h2div, a / b)
CUDALINT_BINARY(__hmin, __hmin2, fminf(a, b))
CUDALINT_BINARY(__hmax, __hmax2, fmaxf(a, b))
CUDALINT_BINARY(__hmin_nan, __hmin2_nan, __builtin_elementwise_minimum(a, b))
CUDALINT_BINARY(__hmax_nan, __hmax2_nan, __builtin_elementwise_maximum(a, b))
CUDALINT_FUSED(, sum)
CUDALINT_FUSED(_sat, CUDALINT_SATURATED(sum))
CUDALINT_FUSED(_relu, fmaxf(sum, 0.0f))

#define CUDALINT_MATHS(name) CUDALINT_UNARY(h##name, h2##name, name##f(a))
CUDALINT_UNARY(__hneg, __hneg2, -a)
CUDALINT_UNARY(__habs, __habs2, fabsf(a))
CUDALINT_UNARY(hrcp, h2rcp, 1 / a)
CUDALINT_UNARY(htanh_approx, h2tanh_approx, tanhf(a))
CUDALINT_MATHS(sqrt)
CUDALINT_MATHS(rsqrt)
CUDALINT_MATHS(sin)
CUDALINT_MATHS(cos)
CUDALINT_MATHS(tanh)
CUDALINT_MATHS(exp)
CUDALINT_MATHS(exp2)
CUDALINT_MATHS(exp10)
CUDALINT_MATHS(log)
CUDALINT_MATHS(log2)
CUDALINT_MATHS(log10)
CUDALINT_MATHS(ceil)
CUDALINT_MATHS(floor)
CUDALINT_MATHS(trunc)
CUDALINT_MATHS(rint)

CUDALINT_COMPARISON(eq, a == b)
CUDALINT_COMPARISON(ne, __builtin_islessgreater(a, b))
CUDALINT_COMPARISON(lt, a < b)
CUDALINT_COMPARISON(le, a <= b)
CUDALINT_COMPARISON(gt, a > b)
CUDALINT_COMPARISON(ge, a >= b)
CUDALINT_COMPARISON(equ, !__builtin_islessgreater(a, b))
CUDALINT_COMPARISON(neu, a != b)
CUDALINT_COMPARISON(ltu, !(a >= b))
CUDALINT_COMPARISON(leu, !(a > b))
CUDALINT_COMPARISON(gtu, !(a <= b))
CUDALINT_COMPARISON(geu, !(a < b))
CUDALINT_BOTH bool __hisnan(CUDALINT_SCALAR a) { return __hneu(a, a); }
CUDALINT_BOTH CUDALINT_PAIR __hisnan2(CUDALINT_PAIR a) { return __hneu2(a, a); }
CUDALINT_BOTH int __hisinf(CUDALINT_SCALAR a) { return __builtin_isinf_sign(CUDALINT_WIDEN(a)); }

#define CUDALINT_OPERATOR(Value, op, function)                                                               \
  CUDALINT_BOTH Value operator op(Value a, Value b) { return function(a, b); }                               \
  CUDALINT_BOTH Value& operator op## = (Value & a, Value b) { return a = function(a, b); }
#define CUDALINT_RELATION(Value, op, function)                                                               \
  CUDALINT_BOTH bool operator op(Value a, Value b) { return function(a, b); }
#define CUDALINT_OPERATORS(Value, all, two, divide)                                                          \
  CUDALINT_OPERATOR(Value, +, __hadd##two)                                                                   \
  CUDALINT_OPERATOR(Value, -, __hsub##two)                                                                   \
  CUDALINT_OPERATOR(Value, *, __hmul##two)                                                                   \
  CUDALINT_OPERATOR(Value, /, divide)                                                                        \
  CUDALINT_RELATION(Value, ==, all##eq##two)                                                                 \
  CUDALINT_RELATION(Value, !=, all##neu##two)                                                                \
  CUDALINT_RELATION(Value, <, all##lt##two)                                                                  \
  CUDALINT_RELATION(Value, <=, all##le##two)                                                                 \
  CUDALINT_RELATION(Value, >, all##gt##two)                                                                  \
  CUDALINT_RELATION(Value, >=, all##ge##two)                                                                 \
  CUDALINT_BOTH Value operator+(Value a) { return a; }                                                       \
  CUDALINT_BOTH Value operator-(Value a) { return __hneg##two(a); }

#ifndef CUDALINT_NO_OPERATORS
CUDALINT_OPERATORS(CUDALINT_SCALAR, __h, , __hdiv)
#endif
#ifndef CUDALINT_NO_PAIR_OPERATORS
CUDALINT_OPERATORS(CUDALINT_PAIR, __hb, 2, __h2div)
#endif

#undef CUDALINT_OPERATORS
#undef CUDALINT_RELATION
#undef CUDALINT_OPERATOR
#undef CUDALINT_MATHS
#undef CUDALINT_ARITHMETIC
#undef CUDALINT_SATURATED
#undef CUDALINT_COMPARISON
#undef CUDALINT_FUSED
#undef CUDALINT_BINARY
#undef CUDALINT_UNARY
