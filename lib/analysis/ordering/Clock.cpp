#include "analysis/ordering/Clock.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

using Entry = Clock::Entry;

bool precedes(const Entry& a, const Entry& b) {
  const auto keyOf = [](const Entry& each) {
    return std::tuple{each.block, static_cast<uint16_t>(each.warp + 1), ~each.time};
  };
  return keyOf(a) < keyOf(b);
}

/// Takes out of sorted entries what an earlier one already says.
void dropRedundant(llvm::SmallVectorImpl<Entry>& entries) {
  size_t kept = 0;
  uint32_t blockTime = 0;
  uint32_t seenLanes = 0;
  for (Entry entry : entries) {
    Entry* last = kept != 0 && entries[kept - 1].block == entry.block ? &entries[kept - 1] : nullptr;
    if (!last) blockTime = 0;
    if (last && last->warp != entry.warp) last = nullptr;
    if (last) entry.lanes &= ~seenLanes;
    if (entry.time <= blockTime || entry.lanes == 0) continue;
    seenLanes = (last ? seenLanes : 0) | entry.lanes;
    if (entry.warp == Clock::kAllWarps) blockTime = entry.time;
    if (last && last->time == entry.time)
      last->lanes |= entry.lanes;
    else
      entries[kept++] = entry;
  }
  entries.truncate(kept);
}

} // namespace

Clock::Clock(llvm::ArrayRef<Entry> entries) {
  Entries sorted(entries);
  llvm::sort(sorted, precedes);
  dropRedundant(sorted);
  if (!sorted.empty()) assign(std::move(sorted));
}

void Clock::assign(Entries entries) {
  auto made = llvm::makeIntrusiveRefCnt<Shared>();
  made->entries = std::move(entries);
  shared_ = std::move(made);
}

bool Clock::covers(Epoch event) const {
  if (!shared_) return false;
  const Entries& entries = shared_->entries;
  for (const auto* entry = std::ranges::lower_bound(entries, event.block, {}, &Entry::block);
       entry != entries.end() && entry->block == event.block; ++entry)
    if (event.time < entry->time && (entry->warp == kAllWarps || (entry->warp == event.warp() &&
                                                                  (entry->lanes >> event.lane() & 1) != 0)))
      return true;
  return false;
}

void Clock::join(const Clock& other) {
  if (!shared_) shared_ = other.shared_;
  if (other.isEmpty() || isCopyOf(other)) return;
  Entries merged;
  merged.resize_for_overwrite(shared_->entries.size() + other.shared_->entries.size());
  std::ranges::merge(shared_->entries, other.shared_->entries, merged.begin(), precedes);
  dropRedundant(merged);
  if (merged.size() > kMostEntries) {
    for (Entry& entry : merged)
      entry = {.block = entry.block, .time = entry.time};
    *this = Clock(merged);
  } else if (merged == other.shared_->entries) {
    shared_ = other.shared_;
  } else if (merged != shared_->entries) {
    assign(std::move(merged));
  }
}

} // namespace cudalint
