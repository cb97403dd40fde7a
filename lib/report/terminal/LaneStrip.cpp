#include "report/terminal/LaneStrip.h"

#include "report/Printable.h"
#include "report/Wording.h"

#include <llvm/ADT/ArrayRef.h>

#include <algorithm>

namespace cudalint::report {
namespace {

constexpr size_t kMostRows = 4;
constexpr unsigned kLabelWidth = 18;
constexpr unsigned kColumnsPerLane = 2;
constexpr unsigned kLanesPerTick = 4;

std::string ruler() {
  std::string text = padded("lane", kLabelWidth);
  for (unsigned lane = 0; lane < gpu::kWarpSize; lane += kLanesPerTick)
    text += padded(std::to_string(lane), kLanesPerTick * kColumnsPerLane);
  return llvm::StringRef(text).rtrim().str();
}

std::string rowOf(const LaneTarget& target, const LaneMap& map, const Painter& paint) {
  std::string row = padded(abbreviated(describeTarget(target, map.space), kLabelWidth - 1), kLabelWidth);
  for (unsigned lane = 0; lane < gpu::kWarpSize; ++lane) {
    const uint32_t bit = 1U << lane;
    row += (target.lanes & bit) != 0     ? paint(Style::Red, "#")
           : (map.shownLanes & bit) != 0 ? paint(Style::Faint, ".")
                                         : " ";
    row += ' ';
  }
  return row + " " + describeLoad(target, map.space);
}

} // namespace

std::vector<std::string> laneStripOf(const LaneMap& map, const Painter& paint) {
  std::vector<LaneTarget> targets = map.targets;
  std::ranges::stable_sort(targets, std::greater{}, &LaneTarget::words);
  const size_t shown = targets.size() <= kMostRows ? targets.size() : kMostRows - 1;

  std::vector<std::string> lines{paint(Style::Faint, ruler())};
  for (const LaneTarget& target : llvm::ArrayRef(targets).take_front(shown))
    lines.push_back(rowOf(target, map, paint));
  if (shown < targets.size())
    lines.push_back(paint(Style::Faint, "and " + grouped(targets.size() - shown) + " more"));
  return lines;
}

} // namespace cudalint::report
