#include <math.h>

#define HALF 0.5
typedef float real;

// Literals and calls beside floats.
__global__ void promoted(float* v, real x) {
  v[0] = x * 0.25;           // expect: advice double-promotion "write '0.25f'"
  v[1] += 1e-3;              // expect: advice double-promotion "1e-3f"
  v[2] = 1. / x;             // expect: advice double-promotion
  v[4] = x * -2.5;           // expect: advice double-promotion
  v[5] = x * HALF;           // expect: advice double-promotion
  v[6] = x * M_PI;           // expect: advice double-promotion
  v[7] = pow(x, 2.0);        // expect: advice double-promotion
  v[8] = fmax(x, 0.0);       // expect: advice double-promotion
  v[9] = x * (1.0 / 3.0);    // expect: advice double-promotion
}

// In a template's helper and in a lambda.
template <typename T>
__device__ T third(T x) { return x / 3.0; } // expect: advice double-promotion
__global__ void indirect(float* v) {
  auto twice = [](float x) { return x * 2.0; }; // expect: advice double-promotion
  v[0] = twice(third(v[1]));
}

// Float throughout, or a literal that is converted as it is compiled.
__global__ void single(float* v, float x) {
  float half = 0.5;
  v[0] = x * 0.25f + half * 2;
  v[1] = 0.0;
  v[2] = x * float(0.1) + (float)M_PI;
  v[3] = sqrt(x) + fmaxf(x, 0.0);
}

// Double on purpose.
__global__ void precise(double* v, float x) {
  v[0] = v[1] * 0.5;
  v[2] = (double)x * 0.1;
  v[3] += x;
}

// Host code.
float onHost(float x) { return x * 0.5; }
