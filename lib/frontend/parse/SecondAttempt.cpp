#include "frontend/parse/SecondAttempt.h"

#include "frontend/parse/TemplateKeywords.h"

#include <clang/Basic/IdentifierTable.h>
#include <clang/Tooling/Inclusions/StandardLibrary.h>
#include <llvm/Support/Regex.h>

#include <set>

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

constexpr Architecture firstWithClusters{90};
constexpr const char* clusterSymptom =
    "'(cluster_dims|this_cluster|cluster_group|__cluster[A-Za-z_]+|cp_async_bulk[a-z_0-9]*|memcpy_async_tx|"
    "barrier_arrive_tx|cudaGridDependencySynchronize|cudaTriggerProgrammaticLaunchCompletion)'";

bool shows(llvm::ArrayRef<CompileError> errors, const char* pattern) {
  const llvm::Regex symptom(pattern);
  return llvm::any_of(errors, [&](const CompileError& error) { return symptom.match(error.message); });
}

constexpr llvm::StringLiteral msvcFlag = "-D__CUDALINT_MSVC";

/// Portable programs declare these names themselves, so one counts only on a line that has an error.
bool needsMsvcKeywords(const ParsedUnit& unit) {
  const auto lineOf = [&](clang::SourceLocation location) {
    const Position place = unit.positionOf(location);
    return std::pair(place.file, place.line);
  };
  std::set<std::pair<std::string, unsigned>> faultyLines;
  for (const CompileError& error : unit.errors())
    faultyLines.insert(lineOf(error.location));
  return llvm::any_of(unit.writtenNames(), [&](const WrittenName& name) {
    return llvm::is_contained({"__int8", "__int16", "__int32", "__int64", "__forceinline", "_inline",
                               "_cdecl", "_stdcall", "__pragma", "_countof"},
                              name.identifier->getName()) &&
           faultyLines.contains(lineOf(name.location));
  });
}

/// Older standard libraries included more of themselves, so that `<memory>` once brought `std::function`.
std::set<std::string> forgottenHeadersOf(llvm::ArrayRef<CompileError> errors) {
  static const llvm::Regex kSymptom("^no [a-z]+ named '([a-z_0-9]+)' in namespace 'std'");
  std::set<std::string> headers;
  for (const CompileError& error : errors) {
    llvm::SmallVector<llvm::StringRef, 2> groups;
    if (!kSymptom.match(error.message, &groups)) continue;
    const auto symbol = clang::tooling::stdlib::Symbol::named("std::", groups[1]);
    if (const auto header = symbol ? symbol->header() : std::nullopt)
      headers.insert(header->name().trim("<>").str());
  }
  return headers;
}

} // namespace

std::optional<CompileSetup> amendSetup(ParsedUnit& unit) {
  const CompileSetup& setup = unit.setup();
  const llvm::ArrayRef<CompileError> errors = unit.errors();
  if (errors.empty()) return std::nullopt;
  CompileSetup amended = setup;
  for (const Amendment& amendment : amendments) {
    if (llvm::none_of(setup.flags,
                      [&](llvm::StringRef flag) { return flag.starts_with(amendment.settledBy); }) &&
        shows(errors, amendment.symptom))
      amended.flags.emplace_back(amendment.flag);
  }
  if (amended.flags == setup.flags)
    for (const std::string& header : forgottenHeadersOf(errors))
      if (!llvm::is_contained(setup.flags, "-include" + header)) amended.flags.push_back("-include" + header);
  if (!llvm::is_contained(setup.flags, msvcFlag) && needsMsvcKeywords(unit))
    amended.flags.emplace_back(msvcFlag);
  if (setup.architecture < firstWithClusters && shows(errors, clusterSymptom))
    amended.architecture = firstWithClusters;
  amended.namesLackingKeyword.merge(namesLackingKeyword(unit));
  if (amended.flags == setup.flags && amended.architecture == setup.architecture &&
      amended.namesLackingKeyword == setup.namesLackingKeyword)
    return std::nullopt;
  return amended;
}

} // namespace cudalint
