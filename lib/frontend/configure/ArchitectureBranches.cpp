#include "frontend/configure/ArchitectureBranches.h"

#include "frontend/configure/BranchWork.h"
#include "frontend/configure/HiddenKernels.h"
#include "frontend/index/Spelling.h"

#include <clang/AST/Decl.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using enum Architecture::Features;

/// Between two neighbours, sources hardly ever tell architectures apart.
constexpr Architecture kArchitectures[] = {{52},
                                           {61},
                                           {70},
                                           {75},
                                           {80},
                                           {86},
                                           {89},
                                           {90},
                                           {90, Specific},
                                           {100},
                                           {100, Family},
                                           {100, Specific},
                                           {103, Specific},
                                           {110, Specific},
                                           {120},
                                           {120, Specific},
                                           {121, Specific}};

/// Code for older ones may count on a warp's lanes running in step, which the analysis does not.
constexpr unsigned kOldestToChoose = 70;

const clang::Decl* writtenFunctionOf(const clang::Decl& declaration) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  const clang::FunctionDecl* pattern =
      function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
  return pattern != nullptr ? pattern : function;
}

Position lineOf(const clang::Decl& function, const ParsedUnit& unit) {
  const Position place = unit.positionOf(function.getLocation());
  return {place.file, place.line};
}

std::set<Position> linesOfFunctionsIn(const llvm::Module& module, const ParsedUnit& unit) {
  std::set<Position> lines;
  for (const llvm::Function& function : module)
    if (const llvm::DISubprogram* source = function.getSubprogram())
      lines.insert({unit.pathOf(source->getFilename()), source->getLine()});
  return lines;
}

} // namespace

ArchitectureBranches::ArchitectureBranches(BranchTrials& trials, const KernelCode& code)
    : trials_(trials), ofKernels_(code.kernels.size()) {
  llvm::ArrayRef<Architecture> architectures = trials.unit().setup().targets.architectures;
  if (!trials.mentionsArchitecture() || architectures.size() == 1) return;
  if (architectures.empty()) architectures = kArchitectures;
  for (const Architecture& architecture : architectures)
    for (const unsigned branch : trials.takenFor(architecture).set_bits())
      compilers_[branch].push_back(architecture);
  std::erase_if(compilers_, [&](const auto& entry) {
    return entry.second.size() == architectures.size() ||
           !doesWork(trials.branches()[entry.first], trials.unit());
  });
  if (compilers_.empty()) return;

  // What only the compiler evaluates has no code, and so yields no more than a constant.
  const std::set<Position> emitted = linesOfFunctionsIn(*code.module, trials.unit());
  llvm::DenseMap<const clang::Decl*, std::vector<unsigned>> ofFunctions;
  for (const auto [kernel, branches] : llvm::zip(code.kernels, ofKernels_))
    for (const clang::Decl* used : kernel.uses) {
      const clang::Decl* function = writtenFunctionOf(*used);
      if (function == nullptr) continue;
      const auto [known, isNew] = ofFunctions.try_emplace(function);
      if (isNew && emitted.contains(lineOf(*function, trials.unit()))) known->second = branchesOf(*function);
      branches.insert(known->second.begin(), known->second.end());
    }
  for (const auto& [function, branches] : ofFunctions)
    for (const unsigned branch : branches) {
      ofAny_.insert(branch);
      llvm::append_range(neighbours_[branch], branches);
    }
  for (const unsigned index : llvm::make_first_range(compilers_))
    if (const Branch& branch = trials.branches()[index];
        branch.position.file == trials.mainFile() && !kernelNamesIn(branch).empty())
      ofAny_.insert(index);
}

/// Those within it, and those that define it another way.
std::vector<unsigned> ArchitectureBranches::branchesOf(const clang::Decl& function) {
  if (!trials_.unit().isUserCode(function.getLocation())) return {};
  const Range text = rangeOf(function.getSourceRange(), trials_.unit());
  const llvm::BitVector& taken = trials_.takenFor(trials_.unit().setup().architecture);
  const std::string name = llvm::cast<clang::NamedDecl>(function).getNameAsString();
  std::vector<unsigned> found;
  for (const unsigned index : llvm::make_first_range(compilers_)) {
    const Branch& branch = trials_.branches()[index];
    if (branch.position.file != text.begin.file) continue;
    const auto encloses = [&](unsigned other) {
      const Branch& outer = trials_.branches()[other];
      return outer.position.line < text.begin.line && text.endLine < outer.endLine &&
             llvm::any_of(branch.code, [&](const CodeToken& token) { return token.text == name; });
    };
    const std::optional<unsigned> own = taken[index] ? index : alternativeOf(index, taken);
    if (text.contains(branch.position) || (own && encloses(*own))) found.push_back(index);
  }
  return found;
}

/// The branch that was taken in its place, or in the place of one around it.
std::optional<unsigned> ArchitectureBranches::alternativeOf(unsigned branch, const llvm::BitVector& taken) {
  const llvm::ArrayRef<Branch> branches = trials_.branches();
  while (branches[branch].parent && !taken[*branches[branch].parent])
    branch = *branches[branch].parent;
  if (!branches[branch].parent) return std::nullopt;
  const int next = taken.find_first_in(branches[branch].first, taken.size());
  if (next < 0 || branches[next].first != branches[branch].first) return std::nullopt;
  return next;
}

bool ArchitectureBranches::isOwed(unsigned branch, const Architecture& architecture) {
  const llvm::BitVector& taken = trials_.takenFor(architecture);
  if (taken[branch]) return false;
  const std::vector<Architecture>& compilers = compilers_.at(branch);
  if (compilers.front() > architecture) return true;
  // A fallback need not be written as an `#else`.
  const auto ranInItsPlace = [&](unsigned other) {
    return taken[other] && std::ranges::find_first_of(compilers, compilers_.at(other)) == compilers.end();
  };
  return !alternativeOf(branch, taken) && llvm::none_of(neighbours_[branch], ranInItsPlace);
}

Architecture ArchitectureBranches::bestFrom(const Architecture& needed) {
  if (ofAny_.empty() || needed.features == Specific) return needed;
  const auto rankOf = [&](const Architecture& architecture) {
    const auto owed = llvm::count_if(ofAny_, [&](unsigned branch) { return isOwed(branch, architecture); });
    const int distance = static_cast<int>(architecture.number) - static_cast<int>(needed.number);
    return std::tuple(owed, distance < 0, std::abs(distance), architecture.features);
  };
  const unsigned oldest = needed > Architecture() ? needed.number : kOldestToChoose;
  Architecture best = needed;
  for (const Architecture& architecture : kArchitectures)
    if (architecture.number >= oldest && rankOf(architecture) < rankOf(best)) best = architecture;
  return best;
}

std::vector<Gap> ArchitectureBranches::gapsOf(size_t kernel) {
  const Architecture& parsed = trials_.unit().setup().architecture;
  std::vector<Gap> gaps;
  for (const unsigned index : ofKernels_[kernel]) {
    if (!isOwed(index, parsed)) continue;
    const std::vector<Architecture>& compilers = compilers_.at(index);
    const auto newer = llvm::upper_bound(compilers, parsed);
    const Position& place = trials_.branches()[index].position;
    gaps.push_back(
        {.reason = llvm::formatv("the branch at {0}:{1} is not compiled for {2}; '--arch {3}' examines it",
                                 llvm::sys::path::filename(place.file), place.line, parsed.str(),
                                 (newer != compilers.end() ? *newer : compilers.back()).str()),
         .position = place});
  }
  return gaps;
}

bool ArchitectureBranches::ranAlternative(size_t kernel) {
  const Architecture& parsed = trials_.unit().setup().architecture;
  return llvm::any_of(ofKernels_[kernel], [&](unsigned branch) {
    if (!isOwed(branch, parsed)) return false;
    const std::optional<unsigned> alternative = alternativeOf(branch, trials_.takenFor(parsed));
    return alternative && compilers_.contains(*alternative);
  });
}

} // namespace cudalint
