// What the compiler can compute is known, however it was made.
#include <tuple>

__global__ void work() {} // status: partial

template <int Rows>
constexpr auto pickShape() {
  int best = 0;
  for (int threads = 1; threads <= 64 * Rows; ++threads)
    if (threads % Rows == 0) best = threads;
  return std::make_tuple(best, Rows);
}

template <int Rows>
constexpr auto kShape = pickShape<Rows>();

void fits() {
  constexpr auto shape = pickShape<16>();
  constexpr int threads = std::get<0>(shape);
  work<<<1, threads>>>(); // quiet: invalid-launch
}

void tooLarge() {
  constexpr auto shape = pickShape<32>();
  constexpr int threads = std::get<0>(shape);
  work<<<1, threads>>>(); // expect: error invalid-launch "2048 threads"
}

void tooLargeByGlobal() {
  const int threads = std::get<0>(kShape<24>);
  work<<<1, threads>>>(); // expect: error invalid-launch "1536 threads"
}
