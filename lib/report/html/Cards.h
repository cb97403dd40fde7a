#pragma once

#include "report/html/LaneDiagram.h"
#include "report/html/SourceListing.h"

namespace cudalint::report {

/// What the parts of one page share.
struct Page {
  const LintResult& result;
  const OutputOptions& options;
  SourceListing source;
  LaneDiagrams diagrams;
};

/// A card for each finding.
Html findingCards(Page& page);

/// A table of all kernels if there are several, then a card for each.
Html kernelCards(Page& page);

inline std::string kernelAnchor(size_t index) { return "kernel-" + std::to_string(index + 1); }

} // namespace cudalint::report
