#pragma once

#include "frontend/parse/ParsedUnit.h"
#include "model/source/SourceIndex.h"

namespace cudalint {

SourceIndex indexSource(ParsedUnit& unit);

} // namespace cudalint
