#include "report/html/Roofline.h"

#include "report/KernelFacts.h"
#include "report/Wording.h"
#include "report/html/Cards.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint::report {
namespace {

// Both axes are logarithmic, and relative to the corner of the roof, so that all cards share one picture.
constexpr double kLeft = 60;
constexpr double kTop = 20;
constexpr double kDecadeWidth = 130;
constexpr double kDecadeHeight = 55;
constexpr int kDecadesLeft = 3;
constexpr int kDecadesRight = 2;
constexpr int kDecadesDown = 4;

std::string xOf(double ofRidge) {
  const double decades = std::clamp<double>(std::log10(ofRidge), -kDecadesLeft, kDecadesRight);
  return llvm::formatv("{0:F1}", kLeft + (decades + kDecadesLeft) * kDecadeWidth);
}

std::string yOf(double ofPeak) {
  return llvm::formatv("{0:F1}",
                       kTop - std::clamp<double>(std::log10(ofPeak), -kDecadesDown, 0) * kDecadeHeight);
}

std::string tickOf(double value) {
  return value >= 1 ? llvm::formatv("{0:F0}", value) : llvm::formatv("{0:F2}", value);
}

Html frameOf(double ridge) {
  const double least = std::pow(10, -kDecadesLeft);
  Html frame = tag("polyline.roof",
                   {{"points", llvm::formatv("{0},{1} {2},{3} {4},{3}", xOf(least), yOf(least), xOf(1),
                                             yOf(1), xOf(std::pow(10, kDecadesRight)))}},
                   {});
  for (int decade = -kDecadesLeft; decade <= kDecadesRight; ++decade)
    frame += tag("text",
                 {{"x", xOf(std::pow(10, decade))}, {"y", yOf(0)}, {"dy", "22"}, {"text-anchor", "middle"}},
                 {tickOf(ridge * std::pow(10, decade))});
  for (int decade = 0; decade <= kDecadesDown; ++decade)
    frame +=
        tag("text", {{"x", xOf(0)}, {"y", yOf(std::pow(10, -decade))}, {"dx", "-12"}, {"text-anchor", "end"}},
            {tickOf(100 * std::pow(10, -decade)) + "%"});
  return frame;
}

} // namespace

Html rooflineOf(llvm::ArrayRef<KernelReport> kernels) {
  Html points;
  const KernelReport* slowest = nullptr;
  for (const KernelReport* kernel : slowestFirst(kernels)) {
    const std::optional<RooflinePlace> place = rooflinePlaceOf(*kernel);
    if (!place) continue;
    if (!slowest) slowest = kernel;
    const Html title = tag("title", {kernel->name + ": " + durationOf(kernel->estimate->microseconds)});
    points += tag(
        "a", {{"href", "#" + kernelAnchor(kernel - kernels.data())}},
        {tag("circle", {{"cx", xOf(place->intensity / place->ridge)}, {"cy", yOf(place->share)}, {"r", "5"}},
             {title})});
  }
  if (!slowest) return {};
  return tag("div.card.roofline",
             {tag("svg", {{"viewBox", "0 0 760 275"}, {"role", "img"}},
                  {frameOf(rooflinePlaceOf(*slowest)->ridge), points}),
              tag("p.where", {"Roofline on " + slowest->estimate->card +
                              ": the share of its peak FLOP rate, over FLOP per byte of DRAM traffic"})});
}

} // namespace cudalint::report
