constexpr int warpsFor(bool isTuned) { return isTuned ? 2 * warpsFor(false) : 32; }

__global__ void idle() {} // status: partial

void launch() {
  bool isTuned = true;
  idle<<<1, 32 * warpsFor(isTuned)>>>(); // expect: error invalid-launch "2048"
}
