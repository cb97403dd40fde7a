#include "report/LaneMap.h"

#include "report/AccessCost.h"
#include "report/Wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <map>
#include <set>

namespace cudalint::report {
namespace {

gpu::WarpRequest requestOf(const AccessReport& access) {
  // Offsets may be negative. Moving them all by a large power of two keeps their order, banks and sectors.
  constexpr uint64_t kOrigin = uint64_t{1} << 63;
  gpu::WarpRequest request{.active = access.sample.active,
                           .bytes = std::clamp(access.bytes, 1U, gpu::kSectorBytes)};
  for (unsigned lane = 0; lane < gpu::kWarpSize; ++lane)
    request.addresses[lane] = kOrigin + access.sample.offsets[lane];
  return request;
}

/// Calls `visit` with the lane's bit and the address of each of the first `bytes` bytes that a lane touches.
void forEachByte(const gpu::WarpRequest& request, uint32_t lanes, unsigned bytes,
                 llvm::function_ref<void(uint32_t, uint64_t)> visit) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    for (unsigned byte = 0; byte < bytes; ++byte)
      visit(1U << lane, request.addresses[lane] + byte);
  }
}

std::vector<LaneTarget> banksOf(const gpu::WarpRequest& request, uint32_t lanes) {
  std::array<LaneTarget, gpu::kBanks> banks;
  std::set<uint64_t> words;
  forEachByte(request, lanes, request.bytes, [&](uint32_t laneBit, uint64_t address) {
    const uint64_t word = address / gpu::kBankBytes;
    LaneTarget& bank = banks[word % gpu::kBanks];
    bank.number = word % gpu::kBanks;
    bank.lanes |= laneBit;
    if (words.insert(word).second) ++bank.words;
  });

  std::vector<LaneTarget> targets;
  for (const LaneTarget& bank : banks) {
    if (bank.lanes == 0) continue;
    LaneTarget* last = targets.empty() ? nullptr : &targets.back();
    if (last && last->number + last->width == bank.number && last->lanes == bank.lanes &&
        last->words == bank.words)
      ++last->width;
    else
      targets.push_back(bank);
  }
  return targets;
}

unsigned longestQueueOf(llvm::ArrayRef<LaneTarget> banks) {
  return banks.empty() ? 0 : std::ranges::max(banks, {}, &LaneTarget::words).words;
}

void mapSlowestPhase(const gpu::WarpRequest& request, bool isLoad, LaneMap& map) {
  const unsigned width = gpu::lanesPerPhase(request, isLoad);
  for (unsigned first = 0; first < gpu::kWarpSize; first += width) {
    const uint32_t lanes = request.active & (llvm::maskTrailingOnes<uint32_t>(width) << first);
    std::vector<LaneTarget> banks = banksOf(request, lanes);
    if (longestQueueOf(banks) <= longestQueueOf(map.targets)) continue;
    map.shownLanes = lanes;
    map.targets = std::move(banks);
  }
}

/// The aligned units of `unitBytes` that the first `bytes` bytes of each lane touch.
std::vector<LaneTarget> unitsOf(const gpu::WarpRequest& request, unsigned bytes, unsigned unitBytes) {
  std::map<uint64_t, LaneTarget> units;
  forEachByte(request, request.active, bytes, [&](uint32_t laneBit, uint64_t address) {
    LaneTarget& unit = units[address / unitBytes];
    unit.lanes |= laneBit;
    unit.usedBytes |= 1U << address % unitBytes;
  });
  std::vector<LaneTarget> targets;
  for (auto& [number, unit] : units) {
    unit.number = number - units.begin()->first;
    targets.push_back(unit);
  }
  return targets;
}

std::string bankCaption(const LaneMap& map) {
  std::string text = llvm::formatv("{0} words queue at one bank", longestQueueOf(map.targets));
  if (map.shownLanes != map.activeLanes)
    text += llvm::formatv(" for lanes {0}-{1}, served together", std::countr_zero(map.shownLanes),
                          std::bit_width(map.shownLanes) - 1);
  return llvm::formatv("{0}: {1} where {2} would do", text, counted(map.cost.actual, "wavefront"),
                       map.cost.ideal);
}

std::string sectorCaption(const LaneMap& map) {
  unsigned used = 0;
  for (const LaneTarget& sector : map.targets)
    used += std::popcount(sector.usedBytes);
  return llvm::formatv("{0} of {1} bytes are used: {2} where {3} would do", grouped(used),
                       grouped(map.cost.actual * gpu::kSectorBytes), counted(map.cost.actual, "sector"),
                       map.cost.ideal);
}

} // namespace

std::optional<LaneMap> laneMapOf(const AccessReport& access) {
  if (!isCostly(access) || access.sample.active == 0) return std::nullopt;
  const gpu::WarpRequest request = requestOf(access);
  const bool isLoad = access.op == AccessOp::Load;
  LaneMap map{.space = access.space, .activeLanes = request.active, .shownLanes = request.active};
  switch (access.space) {
  case MemorySpace::Global:
    map.cost = gpu::sectorsOf(request);
    map.targets = unitsOf(request, request.bytes, gpu::kSectorBytes);
    break;
  case MemorySpace::Shared:
    map.cost = gpu::wavefrontsOf(request, isLoad);
    mapSlowestPhase(request, isLoad, map);
    break;
  case MemorySpace::Constant:
    map.cost = {gpu::distinctAddressesOf(request), 1};
    map.targets = unitsOf(request, 1, 1);
    break;
  case MemorySpace::Local: break;
  }
  if (map.cost.actual <= map.cost.ideal) return std::nullopt;
  return map;
}

std::string describeTarget(const LaneTarget& target, MemorySpace space) {
  const std::string number = std::to_string(target.number);
  if (space != MemorySpace::Shared) return (space == MemorySpace::Global ? "sector +" : "byte +") + number;
  if (target.width == 1) return "bank " + number;
  return "banks " + number + "-" + std::to_string(target.number + target.width - 1);
}

std::string describeLoad(const LaneTarget& target, MemorySpace space) {
  if (space == MemorySpace::Shared) return counted(target.words, "word");
  if (space == MemorySpace::Constant) return counted(std::popcount(target.lanes), "lane");
  return llvm::formatv("{0} of {1} B", std::popcount(target.usedBytes), gpu::kSectorBytes);
}

std::string captionOf(const LaneMap& map) {
  if (map.space == MemorySpace::Shared) return bankCaption(map);
  if (map.space == MemorySpace::Global) return sectorCaption(map);
  return counted(map.cost.actual, "address") + " are served one after another, where 1 would serve all lanes";
}

} // namespace cudalint::report
