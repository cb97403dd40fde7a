#pragma once

#include "driver/LintUnit.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// What `lintUnit` gives, from `options.aids.cache` if nothing that it depends on has changed. A file has one
/// entry for each set of flags and options, so editing it does not fill the cache.
LintResult lintThroughCache(const CompileSetup& setup, UnitOptions options,
                            llvm::function_ref<LintResult(const CompileSetup&, const UnitOptions&)> lintUnit);

} // namespace cudalint
