// What a workload needs to describe one call of a launcher: its buffers, and what they must hold afterwards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace harness {

/// An array on the device, with a copy of what it held at first for the reference to read.
template <class T>
struct Input {
  T* device;
  const T* host;

  const T& operator[](size_t i) const { return host[i]; }
};

struct TrialOptions {
  uint64_t seed = 0;
  /// Replaces the workload's own size, unless it is 0.
  size_t size = 0;
  /// Guard zones show a write past a buffer, but hide it from Compute Sanitizer.
  bool guardZones = true;
};

class Trial {
public:
  explicit Trial(const TrialOptions& options) : options_(options), randomState_(options.seed) {}

  /// The pair's `size`, if it states one.
  size_t size(size_t usual) const { return options_.size ? options_.size : usual; }

  /// Uniform in [0, limit). Both sides of a pair draw the same values.
  template <class T = float>
  std::vector<T> randomValues(size_t count, double limit = 1) {
    std::vector<T> values(count);
    for (T& value : values)
      value = static_cast<T>(randomFraction() * limit);
    return values;
  }

  /// Keeps `values` in pageable host memory for as long as the trial lasts.
  template <class T>
  T* onHost(std::vector<T> values) {
    auto kept = std::make_shared<std::vector<T>>(std::move(values));
    owned_.push_back(kept);
    return kept->data();
  }

  template <class T>
  Input<T> upload(std::vector<T> values) {
    const size_t bytes = values.size() * sizeof(T);
    const T* host = onHost(std::move(values));
    return {static_cast<T*>(allocate(bytes, host)), host};
  }

  template <class T = float>
  Input<T> random(size_t count, double limit = 1) {
    return upload(randomValues<T>(count, limit));
  }

  /// Device memory with every bit set: NaN as a float, -1 as an integer.
  template <class T = float>
  T* poisoned(size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), nullptr));
  }

  /// After one call, `data[i]` must be `reference(i)`. `data` is on the device or the host. Integers must be
  /// equal; the tolerance of floats is relative, or absolute below 1. `reference` runs on several threads.
  template <class T>
  void expect(const T* data, size_t count, std::function<double(size_t)> reference, double tolerance = 1e-5) {
    auto element = [](const void* array, size_t i) -> double { return static_cast<const T*>(array)[i]; };
    expectations_.push_back(
        {data, count, sizeof(T), element, std::move(reference), std::is_integral_v<T> ? 0 : tolerance});
  }

  /// `bytes` is the least that the job must read and write; GB/s is counted from it.
  void onLaunch(size_t bytes, std::function<void()> launch) {
    usefulBytes_ = bytes;
    launch_ = std::move(launch);
  }

  // The rest is for the harness.

  /// Throws unless the workload has given a launch and something to expect of it.
  void requireComplete() const;
  void launch() const { launch_(); }
  /// What is wrong with the results, or nothing.
  std::string findFault() const;
  size_t usefulBytes() const { return usefulBytes_; }
  size_t deviceBytes() const { return deviceBytes_; }

private:
  struct Expectation {
    const void* data;
    size_t count;
    size_t elementBytes;
    double (*element)(const void* array, size_t i);
    std::function<double(size_t)> reference;
    double tolerance;

    std::string findMismatch() const;
  };

  double randomFraction();
  void* allocate(size_t bytes, const void* contents);

  TrialOptions options_;
  uint64_t randomState_;
  std::vector<std::shared_ptr<void>> owned_;
  std::vector<const void*> guardZones_;
  std::vector<Expectation> expectations_;
  std::function<void()> launch_;
  size_t usefulBytes_ = 0;
  size_t deviceBytes_ = 0;
};

enum class Side { Before, After };

/// Defined for each pair by a generated file, which hands that side's launcher to the workload.
void describeSide(Trial& trial, Side side);

} // namespace harness
