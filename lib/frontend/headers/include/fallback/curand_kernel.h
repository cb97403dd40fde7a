// A stand-in for cuRAND's device API. A draw reads and writes the state, so that sharing one is a race, and
// yields an unknown value in the right range.
#pragma once

#include "curand.h"

namespace __cudalint {

__device__ __attribute__((const, nothrow)) unsigned randomBits(unsigned long long seed);
__device__ __attribute__((const, nothrow)) float randomNormal(unsigned bits);

struct RandomState {
  unsigned __position;
};

} // namespace __cudalint

#define CUDALINT_GENERATOR(name, bytes, alignment)                                                           \
  typedef struct alignas(alignment) name : __cudalint::RandomState {                                         \
    unsigned __rest[(bytes) / 4 - 1];                                                                        \
  } name##_t
CUDALINT_GENERATOR(curandStateXORWOW, 48, 8);
CUDALINT_GENERATOR(curandStateMRG32k3a, 48, 8);
CUDALINT_GENERATOR(curandStatePhilox4_32_10, 64, 16);
CUDALINT_GENERATOR(curandStateSobol32, 140, 4);
CUDALINT_GENERATOR(curandStateSobol64, 536, 8);
#undef CUDALINT_GENERATOR
typedef curandStateXORWOW curandState, curandState_t;

#define CUDALINT_DRAW(Result, name, ...)                                                                     \
  __device__ inline Result name(__cudalint::RandomState* state) { return __VA_ARGS__; }
CUDALINT_DRAW(unsigned, curand, state->__position = __cudalint::randomBits(state->__position))
CUDALINT_DRAW(float, curand_uniform, (curand(state) / 256 + 1) / 16777216.0f)
CUDALINT_DRAW(double, curand_uniform_double, curand_uniform(state))
CUDALINT_DRAW(float, curand_normal, __cudalint::randomNormal(curand(state)))
CUDALINT_DRAW(double, curand_normal_double, curand_normal(state))
CUDALINT_DRAW(float2, curand_normal2, {curand_normal(state), curand_normal(state)})
CUDALINT_DRAW(double2, curand_normal2_double, {curand_normal(state), curand_normal(state)})
CUDALINT_DRAW(double2, curand_uniform2_double, {curand_uniform(state), curand_uniform(state)})
CUDALINT_DRAW(uint4, curand4, {curand(state), curand(state), curand(state), curand(state)})
CUDALINT_DRAW(float4, curand_uniform4,
              {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)})
CUDALINT_DRAW(float4, curand_normal4,
              {curand_normal(state), curand_normal(state), curand_normal(state), curand_normal(state)})
#undef CUDALINT_DRAW

__device__ inline float curand_log_normal(__cudalint::RandomState* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
__device__ inline unsigned curand_poisson(__cudalint::RandomState* state, double mean) {
  return 2 * mean * curand_uniform(state);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long sequence,
                                   unsigned long long offset, __cudalint::RandomState* state) {
  state->__position = __cudalint::randomBits(seed + (sequence << 32) + offset);
}
template <class Direction>
__device__ void curand_init(Direction* directions, unsigned long long offset,
                            __cudalint::RandomState* state) {
  curand_init(*directions, 0, offset, state);
}
__device__ inline void skipahead_sequence(unsigned long long count, __cudalint::RandomState* state) {
  state->__position += count;
}
__device__ inline void skipahead(unsigned long long count, __cudalint::RandomState* state) {
  state->__position += count;
}
