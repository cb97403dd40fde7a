// A file is parsed by itself if it is a program or the build compiles it. Any other is better linted through
// a file that includes it, which declares what it needs and launches its kernels. Inputs are taken in an
// order that puts includers first, so each needs a unit only if no earlier one covers it.
#include "frontend/setup/UnitPlanner.h"

#include "frontend/setup/CompanionSearch.h"
#include "frontend/setup/IncluderSearch.h"
#include "frontend/setup/SourceText.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace cudalint {
namespace {

struct Input {
  std::string path;
  std::string canonical;
  std::optional<std::string> contents;
  /// Its contents are not those on the disk, which are what an includer would read.
  bool isUnsaved = false;
  bool hasOwnUnit = false;
  /// The unit's main file that includes it most surely.
  const Compilation* includer = nullptr;

  bool isCovered() const { return hasOwnUnit || includer; }
  bool isSurelyIncluded() const { return includer && includer->includes.surelyIncludes(canonical); }
};

class Planner {
public:
  Planner(Workspace& workspace, const Cache* cache)
      : workspace_(workspace), linkOutlines_(cache), companions_(workspace, linkOutlines_) {}

  Plan run(llvm::ArrayRef<InputFile> files) && {
    for (const InputFile& file : files)
      if (llvm::Error error = addInput(file)) plan_.failures.push_back(llvm::toString(std::move(error)));

    for (Input& input : llvm::make_second_range(inputs_)) {
      if (standsAlone(input.canonical, workspace_))
        addUnit(workspace_.compilationOf(input.path));
      else if (input.isUnsaved)
        addUnsavedUnit(input);
    }
    coverRest(/*headers=*/false);
    coverRest(/*headers=*/true);
    for (const Input& input : llvm::make_second_range(inputs_))
      if (mayBeHidden(input)) plan_.fallbacks.push_back(unitApartFrom(*input.includer, input));
    addCalledUnits();
    linkOutlines_.saveToCache();

    std::ranges::sort(plan_.units, {},
                      [](const PlannedUnit& unit) -> const auto& { return unit.setup.file; });
    llvm::append_range(plan_.failures, workspace_.failures());
    return std::move(plan_);
  }

private:
  llvm::Error addInput(const InputFile& file) {
    Input input{absolutePath(file.path), "", file.contents};
    input.canonical = canonicalPath(input.path);
    if (inputs_.contains(input.canonical)) return llvm::Error::success();

    llvm::Expected<std::string> text = readSource(input.path);
    if (file.contents) {
      const std::optional<std::string> saved = llvm::expectedToOptional(std::move(text));
      llvm::Expected<std::string> current = decodeFile(file.path, *file.contents);
      if (!current) return current.takeError();
      input.isUnsaved = *current != saved;
      workspace_.outlines().set(input.canonical, *current);
      if (input.isUnsaved) linkOutlines_.set(input.canonical, *current);
    } else {
      if (!text) return text.takeError();
      workspace_.outlines().set(input.canonical, *text);
    }
    inputs_.emplace(input.canonical, input);
    return llvm::Error::success();
  }

  bool mayBeHidden(const Input& input) {
    if (input.hasOwnUnit) return false;
    if (workspace_.outlines().of(input.canonical).definesKernel) return true;
    if (input.isSurelyIncluded()) return false;
    return !isHeader(input.path) || llvm::any_of(input.includer->includes.files(), [&](llvm::StringRef file) {
      return workspace_.outlines().of(file).definesKernelMacro;
    });
  }

  void coverRest(bool headers) {
    std::vector<std::pair<const Compilation*, Input*>> pending;
    for (Input& input : llvm::make_second_range(inputs_))
      if (!input.isCovered() && isHeader(input.path) == headers)
        pending.emplace_back(&workspace_.compilationOf(input.path), &input);
    // A file reaches more files than any that it includes.
    llvm::stable_sort(pending, [](const auto& a, const auto& b) {
      return a.first->includes.size() > b.first->includes.size();
    });

    for (const auto& [own, input] : pending) {
      if (input->isCovered()) continue;
      const Compilation* includer = findIncluder(input->canonical, workspace_);
      addUnit(includer ? *includer : *own);
    }
  }

  /// What is wrong with a launch shows in the unit of its kernel, wherever the launch or its buffers are
  /// made.
  void addCalledUnits() {
    for (const auto& [file, callers] : std::exchange(callersOf_, {})) {
      if (inputs_.contains(file) || !file.ends_with(".cu") || !workspace_.outlines().of(file).definesKernel)
        continue;
      PlannedUnit unit{linkedSetupOf(workspace_.compilationOf(file)), {}, /*isIncluderOnly=*/true};
      for (const CompileSetup& companion : unit.setup.companions)
        if (callers.contains(canonicalPath(companion.file))) unit.covers.push_back(companion.file);
      if (!unit.covers.empty()) plan_.units.push_back(std::move(unit));
    }
  }

  CompileSetup linkedSetupOf(const Compilation& compilation) {
    CompileSetup setup = setupOf(compilation, compilation.flags);
    const std::string main = canonicalPath(compilation.file);
    for (const Companion& companion : companions_.companionsOf(compilation)) {
      const Compilation& other = workspace_.compilationOf(companion.file);
      CompileSetup& added = setup.companions.emplace_back(silentSetupOf(other, other.flags));
      if (const auto input = inputs_.find(companion.file); input != inputs_.end()) {
        added.file = input->second.path;
        if (input->second.isUnsaved) added.contents = input->second.contents;
      }
      if (companion.isCalled && inputs_.contains(main)) callersOf_[companion.file].insert(main);
    }
    return setup;
  }

  void addUnit(const Compilation& compilation) {
    PlannedUnit unit{linkedSetupOf(compilation), {}, /*isIncluderOnly=*/true};
    const std::string main = canonicalPath(compilation.file);
    unit.setup.editedHeaders = compilation.includes.includesLeadingTo(main, [&](llvm::StringRef file) {
      return workspace_.outlines().of(file).definesKernel ||
             (inputs_.contains(file) && !inputs_.contains(main));
    });
    for (llvm::StringRef file : compilation.includes.files()) {
      const auto known = inputs_.find(file);
      if (known == inputs_.end()) continue;
      Input& input = known->second;
      if (compilation.includes.routeTo(file)->depth == 0) {
        input.hasOwnUnit = true;
        unit.isIncluderOnly = false;
        unit.setup.file = input.path;
        unit.setup.contents = input.contents;
      } else if (input.isUnsaved) {
        continue;
      } else if (!input.isSurelyIncluded()) {
        input.includer = &compilation;
      }
      unit.covers.push_back(input.path);
    }
    plan_.units.push_back(std::move(unit));
  }

  void addUnsavedUnit(Input& input) {
    const Compilation* includer = findIncluder(input.canonical, workspace_);
    if (!includer) return addUnit(workspace_.compilationOf(input.path));
    input.hasOwnUnit = true;
    plan_.units.push_back(unitApartFrom(*includer, input));
  }

  /// Parses an input by itself, but with its includer's flags and after the headers that precede it there.
  PlannedUnit unitApartFrom(const Compilation& includer, const Input& input) {
    BuildFlags flags = includer.flags;
    llvm::erase_if(flags.forcedIncludes,
                   [&](llvm::StringRef header) { return canonicalPath(header) == input.canonical; });
    llvm::append_range(flags.forcedIncludes, includer.includes.headersBefore(input.canonical));
    CompileSetup setup = setupOf(includer, flags);
    setup.file = input.path;
    setup.contents = input.contents;
    return {std::move(setup), {input.path}, /*isIncluderOnly=*/true};
  }

  CompileSetup setupOf(const Compilation& compilation, const BuildFlags& flags) {
    for (const std::string& remark :
         llvm::concat<const std::string>(flags.remarks, compilation.toolkit.remarks))
      if (!llvm::is_contained(plan_.remarks, remark)) plan_.remarks.push_back(remark);
    return silentSetupOf(compilation, flags);
  }

  static CompileSetup silentSetupOf(const Compilation& compilation, const BuildFlags& flags) {
    const std::vector<Architecture>& compiled = flags.targets.architectures;
    return {.file = compilation.file,
            .flags = flags.clangFlags(),
            .architecture = compiled.empty() ? Architecture() : compiled.back(),
            .toolkit = compilation.toolkit.toolkit,
            .targets = flags.targets,
            .optionMacros = flags.optionMacros,
            .respellings = flags.respellings};
  }

  Workspace& workspace_;
  LinkOutlines linkOutlines_;
  CompanionSearch companions_;
  /// The inputs that call into each file.
  std::map<std::string, std::set<std::string>> callersOf_;
  /// By canonical path.
  std::map<std::string, Input, std::less<>> inputs_;
  Plan plan_;
};

} // namespace

llvm::Expected<Plan> planUnits(llvm::ArrayRef<InputFile> inputs, const PlanOptions& options,
                               const Cache* cache) {
  auto workspace = Workspace::open(options);
  if (!workspace) return workspace.takeError();
  return Planner(**workspace, cache).run(inputs);
}

llvm::Expected<std::vector<std::string>> cudaFilesInDatabase(llvm::StringRef path) {
  auto database = Database::load(path);
  if (!database) return database.takeError();
  std::vector<std::string> files;
  for (const Database::Entry& entry : database->entries())
    if (entry.isCuda) files.push_back(entry.file);
  llvm::sort(files);
  return files;
}

} // namespace cudalint
