#pragma once

#include "gpu/Cards.h"
#include "model/results/Finding.h"
#include "model/results/Unit.h"

namespace cudalint {

/// For the first launch whose costs were measured.
std::optional<Estimate> estimateFor(const Kernel& kernel, const gpu::Card& card);

/// Runs the model again with each finding's cure. Drops those that fire only for a gain, and have none.
void addGains(std::vector<Finding>& findings, const Unit& unit, const gpu::Card& card);

} // namespace cudalint
