#include "checks/support/Wording.h"

#include <bit>
#include <cmath>

namespace cudalint {

std::string quoted(const Expression& expression, const Array& array) {
  const bool isPtx = expression.text.starts_with('"');
  const bool namesPlace = !expression.text.empty() && expression.role != ExpressionRole::Call && !isPtx;
  if (!namesPlace && !array.name.empty()) return "'" + array.name + "'";
  return expression.text.empty() || isPtx ? "an array" : "'" + expression.text + "'";
}

std::string elementOf(const Array& array, int64_t offset, const Access& access) {
  std::string name = array.name.empty() ? "element " : array.name;
  if (array.isScalar && offset == 0) return name;
  const bool isRawBytes = array.elementBytes == 1 && access.bytes > 1;
  if (array.isScalar || isRawBytes) return llvm::formatv("byte {0} of {1}", offset, name);
  const int64_t bytes = array.elementBytes != 0 ? array.elementBytes : std::max(1U, access.bytes);
  int64_t index = llvm::divideFloorSigned(offset, bytes);
  std::string inner;
  for (size_t axis = array.extents.size(); axis > 1 && index >= 0; --axis) {
    const auto extent = std::max<int64_t>(1, static_cast<int64_t>(array.extents[axis - 1]));
    inner.insert(0, "[" + std::to_string(index % extent) + "]");
    index /= extent;
  }
  return name + "[" + std::to_string(index) + "]" + inner;
}

std::string threadName(const ThreadId& thread, const Run& run) {
  return "thread " + thread.thread.str() + (run.grid.count() > 1 ? " of block " + thread.block.str() : "");
}

std::string verbOf(AccessOp op) {
  return op == AccessOp::Load ? "reads" : op == AccessOp::Store ? "writes" : "updates";
}

std::string participleOf(AccessOp op) {
  return op == AccessOp::Load ? "reading" : op == AccessOp::Store ? "writing" : "updating";
}

std::string laneWitnessOf(const MeasuredAccess& measured) {
  const LaneSample& sample = measured.cost.samples.front();
  const unsigned first = std::countr_zero(sample.active);
  const unsigned last = 31 - std::countl_zero(sample.active);
  const auto element = [&](unsigned lane) {
    return elementOf(measured.array, sample.offsets[lane], measured.access);
  };
  std::string elements = element(first);
  if (first != last) elements += ", " + element(std::countr_zero(sample.active & (sample.active - 1)));
  if (std::popcount(sample.active) > 2) elements += ", ... " + element(last);
  return llvm::formatv("lanes {0}..{1} {2} {3}", first, last,
                       llvm::StringRef(verbOf(measured.access.op)).drop_back(), elements);
}

std::string figure(double value) {
  const bool isWhole = value >= 10 || std::abs(value - std::round(value)) < 0.05;
  return isWhole ? llvm::formatv("{0:f0}", std::round(value)).str() : llvm::formatv("{0:f1}", value).str();
}

std::string byteSize(uint64_t bytes) {
  constexpr uint64_t kKibibyte = 1024;
  if (bytes < 4 * kKibibyte || (bytes % kKibibyte != 0 && bytes < kKibibyte * kKibibyte))
    return std::to_string(bytes) + " bytes";
  const double kibibytes = static_cast<double>(bytes) / kKibibyte;
  if (kibibytes >= kKibibyte * kKibibyte) return figure(kibibytes / kKibibyte / kKibibyte) + " GiB";
  return kibibytes < kKibibyte ? figure(kibibytes) + " KiB" : figure(kibibytes / kKibibyte) + " MiB";
}

} // namespace cudalint
