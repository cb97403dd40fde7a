#include "model/source/Position.h"

#include <utility>

namespace cudalint {

bool Range::contains(const Position& point) const {
  const std::pair place{point.line, point.column};
  return point.file == begin.file && std::pair{begin.line, begin.column} <= place &&
         place < std::pair{endLine, endColumn};
}

} // namespace cudalint
