#include "frontend/parse/SecondAttempt.h"

#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

struct Amendment {
  /// Matches the message of an error that `flag` cures.
  const char* symptom;
  const char* flag;
  /// A flag that starts like this has settled the matter.
  const char* settledBy;
};

constexpr Amendment amendments[] = {
    {"'(concept|requires|consteval|constinit|char8_t)'|"
     "named '(span|ranges|views|numbers|bit_cast|bit_ceil|bit_floor|bit_width|has_single_bit|popcount|"
     "countl_zero|countr_zero|same_as|integral|floating_point|convertible_to|invocable|remove_cvref(_t)?|"
     "type_identity(_t)?|is_constant_evaluated|source_location|ssize)' in namespace 'std'|"
     "'auto' not allowed in function prototype|before C\\+\\+20",
     "-std=c++20", "-std="},
    {"no template named '(texture|surface)'", "-D__CUDALINT_TEXTURE_REFERENCES",
     "-D__CUDALINT_TEXTURE_REFERENCES"},
};

constexpr unsigned firstWithClusters = 90;
constexpr const char* clusterSymptom =
    "'(cluster_dims|this_cluster|cluster_group|__cluster[A-Za-z_]+|cp_async_bulk[a-z_0-9]*|memcpy_async_tx|"
    "barrier_arrive_tx|cudaGridDependencySynchronize|cudaTriggerProgrammaticLaunchCompletion)'";

bool shows(llvm::ArrayRef<CompileError> errors, const char* pattern) {
  const llvm::Regex symptom(pattern);
  return llvm::any_of(errors, [&](const CompileError& error) { return symptom.match(error.message); });
}

} // namespace

std::optional<CompileSetup> amendSetup(const CompileSetup& setup, llvm::ArrayRef<CompileError> errors) {
  if (errors.empty()) return std::nullopt;
  CompileSetup amended = setup;
  for (const Amendment& amendment : amendments) {
    if (llvm::none_of(setup.flags,
                      [&](llvm::StringRef flag) { return flag.starts_with(amendment.settledBy); }) &&
        shows(errors, amendment.symptom))
      amended.flags.emplace_back(amendment.flag);
  }
  if (setup.architecture < firstWithClusters && shows(errors, clusterSymptom))
    amended.architecture = firstWithClusters;
  if (amended.flags == setup.flags && amended.architecture == setup.architecture) return std::nullopt;
  return amended;
}

} // namespace cudalint
