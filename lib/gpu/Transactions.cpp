// These rules run for every request that the analysis simulates, so nothing here allocates, and the
// commonest requests, a whole warp on consecutive elements or on one, are settled by arithmetic.
#include "gpu/Transactions.h"

#include <algorithm>
#include <bit>
#include <span>

namespace cudalint::gpu {
namespace {

constexpr uint32_t kAllLanes = ~uint32_t{0};
constexpr unsigned kWidestSharedAccess = 16;

/// How many aligned units of `unitBytes` the `bytes` at `address` touch.
unsigned unitsTouched(uint64_t address, unsigned bytes, unsigned unitBytes) {
  return (address % unitBytes + bytes + unitBytes - 1) / unitBytes;
}

bool isWholeWarpWithStride(const WarpRequest& request, uint64_t stride) {
  if (request.active != kAllLanes || request.addresses[1] - request.addresses[0] != stride) return false;
  uint64_t deviation = 0;
  for (unsigned lane = 2; lane < kWarpSize; ++lane)
    deviation |= request.addresses[lane] - request.addresses[lane - 1] - stride;
  return deviation == 0;
}

std::span<const uint64_t> sortedAddresses(const WarpRequest& request,
                                          std::array<uint64_t, kWarpSize>& storage) {
  size_t count = 0;
  for (uint32_t lanes = request.active; lanes != 0; lanes &= lanes - 1)
    storage[count++] = request.addresses[std::countr_zero(lanes)];
  const std::span addresses(storage.data(), count);
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
  return addresses;
}

/// Whether every active lane has the address of lane `^ flip`, or that lane is inactive.
bool agreesWithPartner(const WarpRequest& request, unsigned flip) {
  for (uint32_t lanes = request.active; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    const unsigned partner = lane ^ flip;
    if ((request.active >> partner & 1) != 0 && request.addresses[lane] != request.addresses[partner])
      return false;
  }
  return true;
}

/// The distinct words that one phase asks of each bank.
class BankQueues {
public:
  void add(uint64_t word) {
    auto& queue = words_[word % kBanks];
    uint8_t& depth = depths_[word % kBanks];
    // Addresses mostly rise with the lane, and a word above all others needs no search.
    if (word <= highest_ && std::find(queue.begin(), queue.begin() + depth, word) != queue.begin() + depth)
      return;
    highest_ = std::max(highest_, word);
    queue[depth++] = word;
  }

  unsigned deepest() const { return std::ranges::max(depths_); }

private:
  // A lane adds at most one word to a bank. Only the first `depths_[bank]` entries are ever read.
  std::array<std::array<uint64_t, kWarpSize>, kBanks> words_;
  std::array<uint8_t, kBanks> depths_{};
  uint64_t highest_ = 0;
};

unsigned wavefrontsOfPhase(const WarpRequest& request, uint32_t lanes) {
  const unsigned bytes = std::clamp(request.bytes, 1U, kWidestSharedAccess);
  BankQueues queues;
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint64_t address = request.addresses[std::countr_zero(lanes)];
    const unsigned words = unitsTouched(address, bytes, kBankBytes);
    for (unsigned word = 0; word < words; ++word)
      queues.add(address / kBankBytes + word);
  }
  return queues.deepest();
}

} // namespace

RequestCost sectorsOf(const WarpRequest& request) {
  const unsigned bytes = std::max(request.bytes, 1U);
  if (isWholeWarpWithStride(request, bytes))
    return {unitsTouched(request.addresses[0], bytes * kWarpSize, kSectorBytes),
            bytes * kWarpSize / kSectorBytes};
  if (isWholeWarpWithStride(request, 0))
    return {unitsTouched(request.addresses[0], bytes, kSectorBytes), unitsTouched(0, bytes, kSectorBytes)};

  std::array<uint64_t, kWarpSize> storage;
  const std::span addresses = sortedAddresses(request, storage);
  unsigned sectors = 0;
  unsigned distinctBytes = 0;
  uint64_t firstUncounted = 0;
  for (size_t i = 0; i < addresses.size(); ++i) {
    distinctBytes += i == 0 ? bytes : std::min<uint64_t>(bytes, addresses[i] - addresses[i - 1]);
    const uint64_t first = addresses[i] / kSectorBytes;
    const uint64_t end = first + unitsTouched(addresses[i], bytes, kSectorBytes);
    sectors += end - std::max(first, firstUncounted);
    firstUncounted = end;
  }
  return {sectors, unitsTouched(0, distinctBytes, kSectorBytes)};
}

unsigned lanesPerPhase(const WarpRequest& request, bool isLoad) {
  if (request.bytes <= kBankBytes) return kWarpSize;
  const unsigned lanes = request.bytes <= 2 * kBankBytes ? kWarpSize / 2 : kWarpSize / 4;
  return isLoad && (agreesWithPartner(request, 1) || agreesWithPartner(request, 2)) ? 2 * lanes : lanes;
}

RequestCost wavefrontsOf(const WarpRequest& request, bool isLoad) {
  const unsigned width = lanesPerPhase(request, isLoad);
  const bool isAligned =
      std::has_single_bit(request.bytes) && (request.addresses[0] & (request.bytes - 1)) == 0;
  if (isAligned && (isWholeWarpWithStride(request, request.bytes) || isWholeWarpWithStride(request, 0)))
    return {kWarpSize / width, kWarpSize / width};

  RequestCost cost;
  for (unsigned first = 0; first < kWarpSize; first += width) {
    const uint32_t lanes = request.active & (kAllLanes >> (kWarpSize - width) << first);
    if (lanes == 0) continue;
    cost.actual += wavefrontsOfPhase(request, lanes);
    ++cost.ideal;
  }
  return cost;
}

unsigned distinctAddressesOf(const WarpRequest& request) {
  if (isWholeWarpWithStride(request, 0)) return 1;
  std::array<uint64_t, kWarpSize> storage;
  const std::span addresses = sortedAddresses(request, storage);
  unsigned distinct = 0;
  for (size_t i = 0; i < addresses.size(); ++i)
    if (i == 0 || addresses[i] != addresses[i - 1]) ++distinct;
  return distinct;
}

} // namespace cudalint::gpu
