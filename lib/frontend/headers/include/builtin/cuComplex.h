// Complex numbers as float2 and double2.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define CUDALINT_COMPLEX(Complex, Real, suffix)                                                              \
  CUDALINT_BOTH Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }              \
  CUDALINT_BOTH Real cuCreal##suffix(Complex a) { return a.x; }                                              \
  CUDALINT_BOTH Real cuCimag##suffix(Complex a) { return a.y; }                                              \
  CUDALINT_BOTH Real cuCabs##suffix(Complex a) { return hypot##suffix(a.x, a.y); }                           \
  CUDALINT_BOTH Complex cuConj##suffix(Complex a) { return {a.x, -a.y}; }                                    \
  CUDALINT_BOTH Complex cuCadd##suffix(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }              \
  CUDALINT_BOTH Complex cuCsub##suffix(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }              \
  CUDALINT_BOTH Complex cuCmul##suffix(Complex a, Complex b) {                                               \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                                   \
  }                                                                                                          \
  CUDALINT_BOTH Complex cuCfma##suffix(Complex a, Complex b, Complex c) {                                    \
    return cuCadd##suffix(cuCmul##suffix(a, b), c);                                                          \
  }                                                                                                          \
  CUDALINT_BOTH Complex cuCdiv##suffix(Complex a, Complex b) {                                               \
    const Real norm = b.x * b.x + b.y * b.y;                                                                 \
    return cuCmul##suffix(a, {b.x / norm, -b.y / norm});                                                     \
  }
CUDALINT_COMPLEX(cuFloatComplex, float, f)
CUDALINT_COMPLEX(cuDoubleComplex, double, )
#undef CUDALINT_COMPLEX

CUDALINT_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
CUDALINT_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
CUDALINT_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }

#endif
