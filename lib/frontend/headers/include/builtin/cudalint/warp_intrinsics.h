// Shuffles, votes, matches and reductions. Clang's header for these needs a part of the toolkit.
#pragma once

#include "../device_launch_parameters.h"

CUDALINT_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
CUDALINT_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
CUDALINT_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
CUDALINT_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
CUDALINT_DEVICE int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }
CUDALINT_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}

namespace __cudalint {

// The last operand of shfl.sync holds the segment mask above the clamp.
#define CUDALINT_SHUFFLE_MODE(Mode, instruction, clamp)                                                      \
  struct Mode {                                                                                              \
    static CUDALINT_DEVICE int apply(unsigned mask, int word, int lane, int width) {                         \
      return __nvvm_shfl_sync_##instruction##_i32(mask, word, lane, (32 - width) << 8 | (clamp));            \
    }                                                                                                        \
    static CUDALINT_DEVICE float apply(unsigned mask, float word, int lane, int width) {                     \
      return __nvvm_shfl_sync_##instruction##_f32(mask, word, lane, (32 - width) << 8 | (clamp));            \
    }                                                                                                        \
  };
CUDALINT_SHUFFLE_MODE(FromLane, idx, 31)
CUDALINT_SHUFFLE_MODE(FromBelow, up, 0)
CUDALINT_SHUFFLE_MODE(FromAbove, down, 31)
CUDALINT_SHUFFLE_MODE(Butterfly, bfly, 31)
#undef CUDALINT_SHUFFLE_MODE

/// Shuffles a value of any type, a word at a time.
template <class Mode, class Value>
CUDALINT_DEVICE Value shuffle(unsigned mask, Value value, int lane, int width = 32) {
  int words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(Value));
  words[0] = Mode::apply(mask, words[0], lane, width);
  if (sizeof(Value) > 4) words[sizeof(Value) > 4] = Mode::apply(mask, words[sizeof(Value) > 4], lane, width);
  // Only values wider than any scalar reach a loop, which would keep `words` out of registers.
  if (sizeof(Value) > 8)
    for (unsigned i = 2; i < sizeof(words) / 4; ++i)
      words[i] = Mode::apply(mask, words[i], lane, width);
  __builtin_memcpy((void*)&value, words, sizeof(Value));
  return value;
}

template <class Mode>
CUDALINT_DEVICE float shuffle(unsigned mask, float value, int lane, int width = 32) {
  return Mode::apply(mask, value, lane, width);
}

} // namespace __cudalint

// The forms without a mask, from before CUDA 9, act on whichever lanes are active.
#define CUDALINT_SHUFFLE(name, Mode, Lane, Value)                                                            \
  CUDALINT_DEVICE Value name##_sync(unsigned mask, Value value, Lane lane, int width = 32) {                 \
    return __cudalint::shuffle<__cudalint::Mode>(mask, value, lane, width);                                  \
  }                                                                                                          \
  CUDALINT_DEVICE Value name(Value value, Lane lane, int width = 32) {                                       \
    return name##_sync(__activemask(), value, lane, width);                                                  \
  }
#define CUDALINT_SHUFFLES(Value)                                                                             \
  CUDALINT_SHUFFLE(__shfl, FromLane, int, Value)                                                             \
  CUDALINT_SHUFFLE(__shfl_up, FromBelow, unsigned, Value)                                                    \
  CUDALINT_SHUFFLE(__shfl_down, FromAbove, unsigned, Value)                                                  \
  CUDALINT_SHUFFLE(__shfl_xor, Butterfly, int, Value)

#define CUDALINT_WARP_OPERATIONS(Value, Bits, suffix)                                                        \
  CUDALINT_SHUFFLES(Value)                                                                                   \
  CUDALINT_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {                                    \
    return __nvvm_match_any_sync_##suffix(mask, __builtin_bit_cast(Bits, value));                            \
  }                                                                                                          \
  CUDALINT_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* same) {                         \
    return __nvvm_match_all_sync_##suffix##p(mask, __builtin_bit_cast(Bits, value), same);                   \
  }
CUDALINT_WARP_OPERATIONS(int, unsigned, i32)
CUDALINT_WARP_OPERATIONS(unsigned, unsigned, i32)
CUDALINT_WARP_OPERATIONS(float, unsigned, i32)
CUDALINT_WARP_OPERATIONS(long, long long, i64)
CUDALINT_WARP_OPERATIONS(unsigned long, long long, i64)
CUDALINT_WARP_OPERATIONS(long long, long long, i64)
CUDALINT_WARP_OPERATIONS(unsigned long long, long long, i64)
CUDALINT_WARP_OPERATIONS(double, long long, i64)
#undef CUDALINT_WARP_OPERATIONS

#if __CUDA_ARCH__ >= 800
#define CUDALINT_REDUCE(name, instruction, Value)                                                            \
  CUDALINT_DEVICE Value __reduce_##name##_sync(unsigned mask, Value value) {                                 \
    return __nvvm_redux_sync_##instruction(value, mask);                                                     \
  }
CUDALINT_REDUCE(add, add, int)
CUDALINT_REDUCE(min, min, int)
CUDALINT_REDUCE(max, max, int)
CUDALINT_REDUCE(add, add, unsigned)
CUDALINT_REDUCE(min, umin, unsigned)
CUDALINT_REDUCE(max, umax, unsigned)
CUDALINT_REDUCE(and, and, unsigned)
CUDALINT_REDUCE(or, or, unsigned)
CUDALINT_REDUCE(xor, xor, unsigned)
#undef CUDALINT_REDUCE
#endif
