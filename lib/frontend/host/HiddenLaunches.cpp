#include "frontend/host/HiddenLaunches.h"

#include "frontend/host/eval/Mentions.h"

#include <clang/AST/Attr.h>

namespace cudalint {
namespace {

llvm::SetVector<const clang::Stmt*> hiddenCodeOf(const HostCoverage& coverage) {
  llvm::SetVector<const clang::Stmt*> code(llvm::from_range, llvm::make_first_range(coverage.skipped));
  code.insert_range(coverage.cutShort);
  code.insert_range(coverage.hidden);
  return code;
}

/// The pairs of arguments, each by its parameter and offset, that point into one buffer.
using Overlaps = std::set<std::array<unsigned, 4>>;

Overlaps overlapsOf(const Launch& launch) {
  Overlaps overlaps;
  for (const auto [index, field] : llvm::enumerate(launch.arguments))
    for (const ArgumentField& other :
         llvm::ArrayRef(launch.arguments).take_front(field.pointer.buffer ? index : 0))
      if (other.pointer.buffer == field.pointer.buffer)
        overlaps.insert({field.parameter, field.offset, other.parameter, other.offset});
  return overlaps;
}

} // namespace

LaunchSites launchesInHiddenCode(HostProgram& program, const HostCoverage& coverage) {
  LaunchSites sites;
  for (const clang::Stmt* code : hiddenCodeOf(coverage))
    sites.insert_range(program.graph.scan(*code).launches);
  return sites;
}

HiddenReach reachOfHiddenCode(HostProgram& program, const HostCoverage& coverage) {
  llvm::SetVector<const clang::Stmt*> code = hiddenCodeOf(coverage);
  code.insert_range(program.globals->initializers());
  HiddenReach reach{.callsIndirectly = coverage.hidesIndirectCall};
  for (size_t next = 0; next < code.size(); ++next) {
    const Mentions mentions = mentionsIn(*code[next]);
    reach.launches.insert_range(program.graph.scan(*code[next]).launches);
    reach.callsIndirectly |=
        mentions.callsIndirectly || llvm::any_of(mentions.addressed, [&](const auto* function) {
          return program.graph.usesGpu(*function);
        });
    for (const clang::FunctionDecl* callee : mentions.callees)
      if (const clang::FunctionDecl* definition = program.units.definitionOf(*callee);
          definition && definition->getBody() && !definition->hasAttr<clang::CUDAGlobalAttr>() &&
          program.units.isUserCode(*definition))
        code.insert(definition->getBody());
  }
  return reach;
}

std::set<unsigned> kernelsWithCallersOverlaps(llvm::ArrayRef<Launch> inSight,
                                              llvm::ArrayRef<Launch> forAnyCaller) {
  std::map<std::pair<unsigned, Position>, Overlaps> covered;
  for (const Launch& launch : forAnyCaller)
    if (!launch.isSuperseded) covered[{launch.kernel, launch.range.begin}].merge(overlapsOf(launch));
  std::set<unsigned> kernels;
  for (const Launch& launch : inSight)
    if (const auto site = covered.find({launch.kernel, launch.range.begin});
        site != covered.end() && !std::ranges::includes(site->second, overlapsOf(launch)))
      kernels.insert(launch.kernel);
  return kernels;
}

std::vector<unsigned> kernelsLaunchedAt(const clang::CallExpr& site, const HostProgram& program) {
  for (const clang::Expr* operand : kernelOperandsOf(site, program.units))
    if (const clang::FunctionDecl* named = kernelNamedBy(*operand)) {
      const std::optional<unsigned> index = program.indexOf(*named);
      return index ? std::vector{*index} : std::vector<unsigned>();
    }
  std::vector<unsigned> addressed;
  for (const clang::FunctionDecl* function : program.globals->indirectCallees())
    if (const std::optional<unsigned> index = program.indexOf(*function)) addressed.push_back(*index);
  return addressed;
}

} // namespace cudalint
