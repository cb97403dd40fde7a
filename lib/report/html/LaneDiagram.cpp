// The warp's lanes are a row of boxes, with a wire from each down to the bank, sector or address it touches.
// Under a bank hangs its queue of words; a sector shows which of its bytes are used.
#include "report/html/LaneDiagram.h"

#include "report/Wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace cudalint::report {
namespace {

constexpr double kMargin = 62;
constexpr double kPitch = 26;
constexpr double kBoxSize = 22;
constexpr double kGap = kPitch - kBoxSize;
constexpr double kRowWidth = kPitch * gpu::kWarpSize;
constexpr double kLaneTop = 2;
constexpr double kTargetTop = 88;
constexpr double kQueueTop = kTargetTop + kBoxSize + kGap;
constexpr double kLongestQueue = 96;
constexpr double kTallestWord = 12;
constexpr double kByteHeight = 1.5;
constexpr double kTextHeight = 20;
constexpr double kDigitWidth = 6.5;

struct Box {
  double x = 0;
  double y = 0;
  double width = kBoxSize;
  double height = kBoxSize;

  double centre() const { return x + width / 2; }
  double middle() const { return y + height / 2; }
  double bottom() const { return y + height; }
};

struct Drawing {
  Html shapes;
  double height = 0;
};

Html rectangle(llvm::StringRef selector, const Box& box) {
  return tag(selector,
             {{"x", figure(box.x)},
              {"y", figure(box.y)},
              {"width", figure(box.width)},
              {"height", figure(box.height)}},
             {});
}

Html label(llvm::StringRef selector, double x, double y, llvm::StringRef text) {
  return tag(selector, {{"x", figure(x)}, {"y", figure(y)}}, {text});
}

Html axisLabel(double y, llvm::StringRef text) { return label("text.axis", kMargin - 10, y, text); }

/// The box of a lane or a bank.
Box cellAt(uint64_t index, double top) { return {kMargin + index * kPitch, top}; }

Html numberedCell(unsigned index, double top, llvm::StringRef state) {
  const Box box = cellAt(index, top);
  return tag(
      "g.cell." + state.str(),
      {rectangle("rect.box", box), label("text.index", box.centre(), box.middle(), std::to_string(index))});
}

Html laneRow(const LaneMap& map) {
  Html row = axisLabel(cellAt(0, kLaneTop).middle(), "lane");
  for (unsigned lane = 0; lane < gpu::kWarpSize; ++lane)
    row += numberedCell(lane, kLaneTop, (map.shownLanes >> lane & 1) != 0 ? "busy" : "idle");
  return row;
}

/// A target's shapes together with the wires from its lanes to `box`, so that they light up as one.
Html wired(const LaneTarget& target, const LaneMap& map, const Box& box, bool isWasteful,
           const Html& shapes) {
  std::string path;
  for (uint32_t lanes = target.lanes; lanes != 0; lanes &= lanes - 1) {
    const Box lane = cellAt(std::countr_zero(lanes), kLaneTop);
    path += llvm::formatv("M{0} {1}C{0} {2} {3} {2} {3} {4}", figure(lane.centre()), figure(lane.bottom()),
                          figure((lane.bottom() + box.y) / 2), figure(box.centre()), figure(box.y));
  }
  const std::string tip = describeTarget(target, map.space) + ": " + describeLoad(target, map.space);
  return tag(isWasteful ? "g.target.wasteful" : "g.target",
             {tag("title", {tip}), tag("path.wire", {{"d", path}}, {}), shapes});
}

Html bankWithQueue(const LaneTarget& bank, const LaneMap& map, double wordHeight) {
  Box box = cellAt(bank.number, kTargetTop);
  box.width = bank.width * kPitch - kGap;
  Html queue;
  for (unsigned word = 0; word < bank.words; ++word)
    queue += rectangle(word == 0 ? "rect.used" : "rect.waiting",
                       {box.x, kQueueTop + word * wordHeight, box.width, wordHeight - 1});
  queue += label("text.amount", box.centre(), kQueueTop + bank.words * wordHeight + kTextHeight / 2,
                 std::to_string(bank.words));
  return wired(bank, map, box, bank.words > 1, queue);
}

Drawing drawBanks(const LaneMap& map) {
  const unsigned longest = std::ranges::max(map.targets, {}, &LaneTarget::words).words;
  const double wordHeight = std::min(kTallestWord, kLongestQueue / longest);
  Html shapes = axisLabel(cellAt(0, kTargetTop).middle(), "bank");
  shapes += axisLabel(kQueueTop + kTextHeight / 2, "words");

  std::array<llvm::StringRef, gpu::kBanks> states;
  states.fill("idle");
  for (const LaneTarget& bank : map.targets) {
    std::fill_n(states.begin() + bank.number, bank.width, bank.words > 1 ? "conflict" : "busy");
    shapes += bankWithQueue(bank, map, wordHeight);
  }
  for (unsigned bank = 0; bank < gpu::kBanks; ++bank)
    shapes += numberedCell(bank, kTargetTop, states[bank]);
  return {shapes, kQueueTop + longest * wordHeight + kTextHeight};
}

/// A sector's bytes run from top to bottom.
Html sectorBytes(const LaneTarget& sector, const Box& box) {
  Html shapes = rectangle("rect.unused", box);
  for (uint64_t bytes = sector.usedBytes; bytes != 0;) {
    const unsigned first = std::countr_zero(bytes);
    const unsigned count = std::countr_one(bytes >> first);
    shapes += rectangle("rect.used", {box.x, box.y + first * kByteHeight, box.width, count * kByteHeight});
    bytes = bytes >> (first + count) << (first + count);
  }
  return shapes;
}

/// Sectors or constant addresses, spread evenly under the lanes whatever lies between them.
Drawing drawUnits(const LaneMap& map) {
  const bool areSectors = map.space == MemorySpace::Global;
  const double pitch = kRowWidth / map.targets.size();
  const double width = std::min(2 * kBoxSize, pitch - kGap);
  const double height = areSectors ? gpu::kSectorBytes * kByteHeight : kBoxSize;
  const double numberWidth = kDigitWidth * (std::to_string(map.targets.back().number).size() + 2);
  const size_t labelStep = std::bit_ceil(static_cast<size_t>(numberWidth / pitch) + 1);

  Html shapes = axisLabel(kTargetTop + height / 2, areSectors ? "sector" : "byte");
  for (const auto& [index, target] : llvm::enumerate(map.targets)) {
    const Box box{kMargin + index * pitch + (pitch - kGap - width) / 2, kTargetTop, width, height};
    Html unit =
        areSectors ? sectorBytes(target, box) : rectangle(index == 0 ? "rect.used" : "rect.waiting", box);
    if (index % labelStep == 0)
      unit += label("text.amount", box.centre(), box.bottom() + kTextHeight / 2,
                    "+" + std::to_string(target.number));
    shapes += wired(target, map, box, areSectors ? target.usedBytes != UINT32_MAX : index != 0, unit);
  }
  return {shapes, kTargetTop + height + kTextHeight};
}

Html legendOf(MemorySpace space) {
  if (space == MemorySpace::Global)
    return tag("span.legend",
               {tag("span.key.used", {"bytes used"}), tag("span.key.unused", {"moved, not used"})});
  return tag("span.legend",
             {tag("span.key.used", {"served at once"}), tag("span.key.waiting", {"waits its turn"})});
}

} // namespace

Html LaneDiagrams::figureOf(const LaneMap& map, const Html& title) {
  Drawing drawing = map.space == MemorySpace::Shared ? drawBanks(map) : drawUnits(map);
  drawing.shapes += laneRow(map);
  const auto [entry, isNew] = numberOfDrawing_.try_emplace(drawing.shapes.markup(), numberOfDrawing_.size());
  const std::string id = "lanes-" + std::to_string(entry->second);
  const std::string caption = captionOf(map);
  const Html picture =
      tag("svg",
          {{"viewBox", "0 0 " + figure(kMargin + kRowWidth) + " " + figure(drawing.height)},
           {"role", "img"},
           {"aria-label", caption}},
          {isNew ? tag("g", {{"id", id}}, {drawing.shapes}) : tag("use", {{"href", "#" + id}}, {})});
  return tag("figure", {tag("figcaption", {tag("span", {title, caption}), legendOf(map.space)}),
                        tag("div.scroll", {picture})});
}

} // namespace cudalint::report
