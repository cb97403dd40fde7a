// Thrust's random numbers, which kernels draw too. A draw is an unknown value in the right range.
#pragma once

namespace thrust {
inline namespace random {

__host__ CUDALINT_PURE unsigned __scramble(unsigned long long state);
__host__ CUDALINT_PURE float __normal(unsigned bits);

class minstd_rand {
public:
  using result_type = unsigned;
  static constexpr unsigned min = 1, max = 0x7ffffffe;

  explicit CUDALINT_BOTH minstd_rand(unsigned seed = 1) : state_(seed) {}
  CUDALINT_BOTH void seed(unsigned value = 1) { state_ = value; }
  CUDALINT_BOTH void discard(unsigned long long count) { state_ = __scramble(state_ + count); }
  CUDALINT_BOTH unsigned operator()() { return state_ = min + __scramble(state_) % max; }

private:
  unsigned state_;
};
using default_random_engine = minstd_rand;

#define CUDALINT_DISTRIBUTION(name, Default, formula)                                                        \
  template <class Value = Default>                                                                           \
  struct name {                                                                                              \
    Value first, second;                                                                                     \
    explicit CUDALINT_BOTH name(Value a = 0, Value b = 1) : first(a), second(b) {}                           \
    template <class Engine>                                                                                  \
    CUDALINT_BOTH Value operator()(Engine& engine) const {                                                   \
      return formula;                                                                                        \
    }                                                                                                        \
  };
CUDALINT_DISTRIBUTION(uniform_int_distribution, int, first + engine() % (1ull + second - first))
CUDALINT_DISTRIBUTION(uniform_real_distribution, double,
                      first + (second - first) * (engine() % 0x1000000) / 0x1000000)
CUDALINT_DISTRIBUTION(normal_distribution, double, first + second * __normal(engine()))
#undef CUDALINT_DISTRIBUTION

} // namespace random
} // namespace thrust
