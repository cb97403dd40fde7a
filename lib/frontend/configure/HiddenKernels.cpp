#include "frontend/configure/HiddenKernels.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace cudalint {
namespace {

constexpr size_t kMostCandidates = 8;
constexpr int kMostMacros = 4;

/// Defining one of these would pass for another compiler or system, whose headers are not there.
bool isCompilersOwn(llvm::StringRef name) {
  return llvm::any_of(std::initializer_list<llvm::StringRef>{"__CUDA_ARCH", "__CUDACC", "__HIP", "__MUSA",
                                                             "__SYCL", "__OPENCL", "__APPLE",
                                                             "__INTELLISENSE", "_MSC_", "_WIN", "__has_"},
                      [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

bool isSetByFlags(llvm::StringRef name, llvm::ArrayRef<std::string> flags) {
  return llvm::any_of(flags, [&](llvm::StringRef flag) {
    return (flag.consume_front("-D") || flag.consume_front("-U")) && flag.split('=').first == name;
  });
}

/// The main file's branches that were not taken; none if it has a kernel to show.
std::vector<unsigned> branchesThatMayHide(BranchTrials& trials, llvm::ArrayRef<EmittedKernel> kernels) {
  const std::string main = trials.mainFile();
  if (llvm::any_of(kernels, [&](const EmittedKernel& kernel) { return kernel.range.begin.file == main; }))
    return {};
  std::vector<unsigned> found;
  for (const auto [index, branch] : llvm::enumerate(trials.branches()))
    if (branch.parent && branch.position.file == main &&
        (!kernelNamesIn(branch).empty() || (kernels.empty() && branch.hasLaunch())) &&
        !trials.takenFor(trials.unit().setup().architecture)[index])
      found.push_back(index);
  return found;
}

/// Those that the conditions around the branches test, then those on which their definitions depend.
std::vector<llvm::StringRef> candidatesFor(llvm::ArrayRef<unsigned> hidden, BranchTrials& trials) {
  const llvm::ArrayRef<Branch> branches = trials.branches();
  llvm::SetVector<llvm::StringRef> names;
  const auto addTestedAround = [&](unsigned index) {
    for (; branches[index].parent; index = *branches[index].parent)
      names.insert_range(branches[index].testedNames);
  };
  llvm::for_each(hidden, addTestedAround);
  const llvm::BitVector& taken = trials.takenFor(trials.unit().setup().architecture);
  std::vector<llvm::StringRef> candidates;
  for (size_t at = 0; at < names.size() && candidates.size() < kMostCandidates; ++at) {
    const llvm::StringRef name = names[at];
    bool isSet = isCompilersOwn(name) || isSetByFlags(name, trials.unit().setup().flags);
    for (const auto [index, branch] : llvm::enumerate(branches)) {
      if (llvm::none_of(branch.definitions, [&](const MacroDefinition& each) { return each.name == name; }))
        continue;
      // `#ifndef A` and `#define A 0` give a default, which a build may override.
      isSet |= taken[index] && !llvm::is_contained(branch.testedNames, name);
      addTestedAround(index);
    }
    if (!isSet) candidates.push_back(name);
  }
  return candidates;
}

} // namespace

std::vector<CodeToken> kernelNamesIn(const Branch& branch) {
  std::vector<CodeToken> names;
  bool isInHeader = false;
  const CodeToken* name = nullptr;
  for (size_t at = 0; at < branch.code.size(); ++at) {
    const llvm::StringRef token = branch.code[at].text;
    if (isInHeader && token == "{" && name != nullptr) names.push_back(*name);
    if (token == "__global__" || token == "{" || token == ";") {
      isInHeader = token == "__global__";
      name = nullptr;
    } else if (isInHeader && name == nullptr && token == "(") {
      const llvm::StringRef word = branch.code[at - 1].text;
      if (isIdentifier(word) && !(word.starts_with("__") && word.ends_with("__")))
        name = &branch.code[at - 1];
    }
  }
  return names;
}

std::vector<std::string> macrosShowingKernels(BranchTrials& trials, llvm::ArrayRef<EmittedKernel> kernels) {
  const std::vector<unsigned> hidden = branchesThatMayHide(trials, kernels);
  if (hidden.empty()) return {};
  const std::vector<llvm::StringRef> candidates = candidatesFor(hidden, trials);
  std::vector<std::string> best;
  size_t mostShown = 0;
  for (int count = 1; count <= kMostMacros && mostShown < hidden.size(); ++count)
    for (unsigned subset = 1; subset < 1U << candidates.size(); ++subset) {
      if (std::popcount(subset) != count) continue;
      std::vector<std::string> chosen;
      for (const auto [index, name] : llvm::enumerate(candidates))
        if ((subset >> index & 1) != 0) chosen.push_back(name.str());
      std::vector<std::string> macros = trials.unit().setup().architecture.macros();
      llvm::append_range(macros, chosen);
      const llvm::BitVector& taken = trials.takenWith(macros);
      const size_t shown = llvm::count_if(hidden, [&](unsigned branch) { return taken[branch]; });
      if (shown > mostShown) std::tie(mostShown, best) = std::pair(shown, chosen);
    }
  return best;
}

std::vector<EmittedKernel> hiddenKernelsOf(BranchTrials& trials, llvm::ArrayRef<EmittedKernel> kernels) {
  std::vector<EmittedKernel> hidden;
  for (const unsigned index : branchesThatMayHide(trials, kernels)) {
    const llvm::ArrayRef<Branch> branches = trials.branches();
    const llvm::BitVector& taken = trials.takenFor(trials.unit().setup().architecture);
    const Branch* cause = &branches[index];
    while (!taken[*cause->parent] && branches[*cause->parent].parent)
      cause = &branches[*cause->parent];
    const auto testedNames = llvm::make_filter_range(
        cause->testedNames, [](llvm::StringRef name) { return name != "false" && name != "true"; });
    if (testedNames.empty()) continue;
    const std::string names = llvm::join(testedNames, ", ");
    for (const CodeToken& name : kernelNamesIn(branches[index]))
      hidden.push_back(
          {.name = name.text.str(),
           .range = {{cause->position.file, name.line, name.column},
                     name.line,
                     name.column + static_cast<unsigned>(name.text.size())},
           .obstacle = llvm::formatv("it is not compiled, because of '{0}'",
                                     cause->directive.ends_with("else") ? branches[cause->first].directive
                                                                        : cause->directive),
           .cure =
               llvm::StringRef(names).contains("__CUDA_ARCH")
                   ? "name a GPU that it is compiled for with --arch"
                   : "set " + names + " as the build does, with '-- -D NAME=VALUE' or its database with -p",
           .obstaclePosition = cause->position});
  }
  return hidden;
}

} // namespace cudalint
