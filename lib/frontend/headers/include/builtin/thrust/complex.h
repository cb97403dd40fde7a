// Thrust's complex numbers: the standard ones, which Clang lets device code use, aligned as a vector.
#pragma once

#include <complex>

namespace thrust {

template <class Real>
struct __align__(2 * sizeof(Real)) complex : std::complex<Real> {
  using std::complex<Real>::complex;
  template <class Other>
  constexpr complex(const std::complex<Other>& other) : std::complex<Real>(other) {}
};

using std::abs;
using std::arg;
using std::conj;
using std::cos;
using std::exp;
using std::log;
using std::norm;
using std::polar;
using std::pow;
using std::sin;
using std::sqrt;

} // namespace thrust
