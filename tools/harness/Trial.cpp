#include "Trial.h"

#include "Runtime.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <sstream>
#include <thread>

namespace harness {
namespace {

constexpr unsigned char Poison = 0xff;
// A multiple of 256, so that buffers keep cudaMalloc's alignment.
constexpr size_t GuardBytes = 16384;

std::vector<unsigned char> download(const void* data, size_t bytes) {
  std::vector<unsigned char> copy(bytes);
  require(cudaMemcpy(copy.data(), data, bytes, cudaMemcpyDefault), "reading a result");
  return copy;
}

struct Failures {
  size_t count = 0;
  size_t first = 0;
};

template <class Test>
Failures findFailures(size_t count, Test passes) {
  auto search = [&](size_t begin, size_t end) {
    Failures found;
    for (size_t i = begin; i < end; ++i)
      if (!passes(i) && found.count++ == 0) found.first = i;
    return found;
  };
  const size_t share = count / std::max(1u, std::thread::hardware_concurrency()) + 1;
  std::vector<std::future<Failures>> parts;
  for (size_t begin = 0; begin < count; begin += share)
    parts.push_back(std::async(std::launch::async, search, begin, std::min(begin + share, count)));

  Failures all;
  for (auto& part : parts) {
    const Failures found = part.get();
    if (all.count == 0) all.first = found.first;
    all.count += found.count;
  }
  return all;
}

} // namespace

// A 64-bit linear congruential generator. Its top 24 bits fit a float exactly, so nothing rounds up to 1.
double Trial::randomFraction() {
  randomState_ = randomState_ * 6364136223846793005u + 1442695040888963407u;
  return static_cast<double>(randomState_ >> 40) / (1 << 24);
}

void* Trial::allocate(size_t bytes, const void* contents) {
  const size_t guard = options_.guardZones ? GuardBytes : 0;
  owned_.push_back(allocateOnDevice(bytes + 2 * guard));
  auto* start = static_cast<unsigned char*>(owned_.back().get());
  require(cudaMemset(start, Poison, bytes + 2 * guard), "poisoning a buffer");
  if (contents) require(cudaMemcpy(start + guard, contents, bytes, cudaMemcpyDefault), "copying an input");
  if (guard) guardZones_.insert(guardZones_.end(), {start, start + guard + bytes});
  deviceBytes_ += bytes;
  return start + guard;
}

void Trial::requireComplete() const {
  if (!launch_) throw std::runtime_error("the workload never calls onLaunch()");
  if (std::none_of(expectations_.begin(), expectations_.end(), [](auto& e) { return e.count > 0; }))
    throw std::runtime_error("the workload expects nothing; call expect()");
}

std::string Trial::Expectation::findMismatch() const {
  const auto results = download(data, count * elementBytes);
  const Failures wrong = findFailures(count, [&](size_t i) {
    const double found = element(results.data(), i), wanted = reference(i);
    if (std::isinf(wanted)) return found == wanted;
    // A NaN fails this comparison.
    return std::abs(found - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
  });
  if (wrong.count == 0) return {};
  std::ostringstream text;
  text.precision(9);
  text << wrong.count << " of " << count << " values wrong: [" << wrong.first << "] is "
       << element(results.data(), wrong.first) << ", not " << reference(wrong.first);
  return text.str();
}

std::string Trial::findFault() const {
  for (const Expectation& expectation : expectations_)
    if (std::string mismatch = expectation.findMismatch(); !mismatch.empty()) return mismatch;
  for (const void* zone : guardZones_)
    if (download(zone, GuardBytes) != std::vector(GuardBytes, Poison)) return "wrote outside a buffer";
  return {};
}

} // namespace harness
