// A part of narrow_float.h: converting, packing and unpacking.

#define CUDALINT_INTEGER_ROUNDING(name, Integer, mode, rounded)                                              \
  CUDALINT_BOTH Integer CUDALINT_NAMED(__, 2##name##_##mode)(CUDALINT_SCALAR a) {                            \
    return rounded(CUDALINT_WIDEN(a));                                                                       \
  }                                                                                                          \
  CUDALINT_BOTH CUDALINT_SCALAR CUDALINT_NAMED(__##name##2, _##mode)(Integer a) { return CUDALINT_NARROW(a); }

// Narrowing always rounds to nearest here: no address depends on the last bit of a 16-bit float.
#define CUDALINT_ROUNDING(mode, rounded)                                                                     \
  CUDALINT_BOTH CUDALINT_SCALAR CUDALINT_NAMED(__float2, _##mode)(float a) { return CUDALINT_NARROW(a); }    \
  CUDALINT_INTEGER_ROUNDING(short, short, mode, rounded)                                                     \
  CUDALINT_INTEGER_ROUNDING(ushort, unsigned short, mode, rounded)                                           \
  CUDALINT_INTEGER_ROUNDING(int, int, mode, rounded)                                                         \
  CUDALINT_INTEGER_ROUNDING(uint, unsigned, mode, rounded)                                                   \
  CUDALINT_INTEGER_ROUNDING(ll, long long, mode, rounded)                                                    \
  CUDALINT_INTEGER_ROUNDING(ull, unsigned long long, mode, rounded)
CUDALINT_ROUNDING(rn, rintf)
CUDALINT_ROUNDING(rz, truncf)
CUDALINT_ROUNDING(rd, floorf)
CUDALINT_ROUNDING(ru, ceilf)
#undef CUDALINT_ROUNDING
#undef CUDALINT_INTEGER_ROUNDING

#define CUDALINT_BITS(name, Bits)                                                                            \
  CUDALINT_BOTH Bits CUDALINT_NAMED(__, _as_##name)(CUDALINT_SCALAR a) { return a.__x; }                     \
  CUDALINT_BOTH CUDALINT_SCALAR CUDALINT_NAMED(__##name##_as_, )(Bits a) {                                   \
    return __builtin_bit_cast(CUDALINT_SCALAR, a);                                                           \
  }
CUDALINT_BITS(short, short)
CUDALINT_BITS(ushort, unsigned short)
#undef CUDALINT_BITS

#define CUDALINT_SIDE(side, field)                                                                           \
  CUDALINT_BOTH float __##side##2float(CUDALINT_PAIR a) { return CUDALINT_WIDEN(a.field); }                  \
  CUDALINT_BOTH CUDALINT_SCALAR CUDALINT_NAMED(__##side##2, )(CUDALINT_PAIR a) { return a.field; }           \
  CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(__##side##2, 2)(CUDALINT_PAIR a) { return {a.field, a.field}; } \
  CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(__##side##s2, 2)(CUDALINT_PAIR a, CUDALINT_PAIR b) {            \
    return {a.field, b.field};                                                                               \
  }
CUDALINT_SIDE(low, x)
CUDALINT_SIDE(high, y)
#undef CUDALINT_SIDE

CUDALINT_BOTH CUDALINT_PAIR __lowhigh2highlow(CUDALINT_PAIR a) { return {a.y, a.x}; }
CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(make_, 2)(CUDALINT_SCALAR a, CUDALINT_SCALAR b) { return {a, b}; }
CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(__halves2, 2)(CUDALINT_SCALAR a, CUDALINT_SCALAR b) {
  return {a, b};
}
CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(__floats2, 2_rn)(float a, float b) {
  return {CUDALINT_NARROW(a), CUDALINT_NARROW(b)};
}
CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(__float2, 2_rn)(float a) {
  return {CUDALINT_NARROW(a), CUDALINT_NARROW(a)};
}
CUDALINT_BOTH CUDALINT_PAIR CUDALINT_NAMED(__float22, 2_rn)(float2 a) {
  return {CUDALINT_NARROW(a.x), CUDALINT_NARROW(a.y)};
}
CUDALINT_BOTH float2 CUDALINT_NAMED(__, 22float2)(CUDALINT_PAIR a) {
  return {CUDALINT_WIDEN(a.x), CUDALINT_WIDEN(a.y)};
}
