// One step of free fall, in each layout. Converting between them is not timed.
#include "Trial.h"

constexpr int Particles = 12'000'003;
constexpr float Dt = 0.01f;

inline double nextSpeed(double speed) {
  return speed - 9.81 * Dt;
}
inline double nextHeight(double height, double speed) {
  return height + nextSpeed(speed) * Dt;
}

inline void describe(harness::Trial& trial, void (*launch)(float* z, float* vz, float dt, int n)) {
  const size_t n = trial.size(Particles);
  const auto z = trial.random(n), vz = trial.random(n);
  trial.expect(z.device, n, [=](size_t i) { return nextHeight(z[i], vz[i]); });
  trial.expect(vz.device, n, [=](size_t i) { return nextSpeed(vz[i]); });
  trial.onLaunch(4 * sizeof(float) * n, [=] { launch(z.device, vz.device, Dt, n); });
}

/// Either struct is a row of floats, with the speed a few places after the height. The rest must not change.
template <class Struct>
void describe(harness::Trial& trial, void (*launch)(Struct* particles, float dt, int n)) {
  constexpr size_t Fields = sizeof(Struct) / sizeof(float);
  constexpr size_t Height = Fields == 2 ? 0 : 2, Speed = Fields == 2 ? 1 : 5;
  const size_t n = trial.size(Particles);
  const auto floats = trial.random(n * Fields);
  trial.expect(floats.device, n * Fields, [=](size_t i) -> double {
    if (i % Fields == Height) return nextHeight(floats[i], floats[i + Speed - Height]);
    return i % Fields == Speed ? nextSpeed(floats[i]) : floats[i];
  });
  trial.onLaunch(4 * sizeof(float) * n, [=] { launch(reinterpret_cast<Struct*>(floats.device), Dt, n); });
}
