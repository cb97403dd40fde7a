#pragma once

#include "frontend/parse/ParsedUnit.h"
#include "model/SourceIndex.h"

namespace cudalint {

SourceIndex indexSource(ParsedUnit& unit);

} // namespace cudalint
