#include "driver/filter/Coverage.h"

#include "frontend/setup/IncluderSearch.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

/// Whether it searches the working directory, or the top of a project, and lints all that it finds.
bool takesWholeTree(const LintRequest& request) {
  if (request.shard.count != 1) return false;
  if (request.paths.empty()) return request.buffers.empty();
  return llvm::any_of(request.paths, [](const std::string& given) {
    const std::string path = canonicalPath(absolutePath(given));
    return llvm::sys::fs::is_directory(path) &&
           (isWithin(canonicalPath(absolutePath(".")), path) || ProjectFiles().rootOf(path) == path);
  });
}

bool hasKernel(const LintResult& result, KernelStatus status) {
  return std::ranges::find(result.kernels, status, &KernelReport::status) != result.kernels.end();
}

} // namespace

bool Coverage::hasSeen(unsigned firstLine, unsigned lastLine) const {
  return isComplete && llvm::none_of(unseen, [&](const Range& range) {
           return range.begin.line <= lastLine && firstLine <= range.endLine;
         });
}

CoverageByFile coverageOf(llvm::ArrayRef<PlannedUnit> units, llvm::ArrayRef<LintResult> results,
                          const LintRequest& request) {
  const bool isWhole = takesWholeTree(request);
  CoverageByFile files;
  for (const auto [unit, result] : llvm::zip(units, results)) {
    llvm::StringMap<std::vector<Range>> unseenByName;
    for (const Range& range : result.unseenFunctions)
      unseenByName[range.begin.file].push_back(range);
    llvm::StringMap<std::vector<Range>> unseenByFile;
    for (auto& [name, ranges] : unseenByName)
      unseenByFile[canonicalPath(name)] = std::move(ranges);

    for (const std::string& file : unit.covers) {
      const auto [known, isNew] = files.try_emplace(file);
      Coverage& coverage = known->second;
      const bool isIncluded = file != unit.setup.file || isHeader(file);
      coverage.isLinted &= result.failures.empty();
      coverage.isSettled &= coverage.isLinted && request.inspection.kernelGlob.empty() &&
                            !hasKernel(result, KernelStatus::Skipped) && (isWhole || !isIncluded);
      coverage.isComplete &=
          coverage.isSettled && result.compileErrors == 0 && !hasKernel(result, KernelStatus::Partial);

      const std::vector<Range>& unseen = unseenByFile[canonicalPath(file)];
      if (isNew) coverage.unseen = unseen;
      llvm::erase_if(coverage.unseen, [&](const Range& range) {
        return !std::ranges::binary_search(unseen, range.begin.line, {},
                                           [](const Range& each) { return each.begin.line; });
      });
    }
  }
  return files;
}

} // namespace cudalint
