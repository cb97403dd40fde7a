#pragma once

#include "model/source/Fix.h"
#include "report/SourceLines.h"

namespace cudalint::report {

struct FixedLine {
  /// Where it will be once the fix is applied.
  Position position;
  std::string text;
};

/// The lines that the fix changes or adds, as they will read.
std::vector<FixedLine> previewOf(const Fix& fix, SourceLines& sources);

} // namespace cudalint::report
