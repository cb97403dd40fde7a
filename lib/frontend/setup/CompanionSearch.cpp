#include "frontend/setup/CompanionSearch.h"

#include "frontend/setup/IncluderSearch.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;
using Files = llvm::SetVector<llvm::StringRef>;

/// Headers further down are a library's insides.
constexpr unsigned kDeepestInterface = 2;

bool isSource(llvm::StringRef file) {
  return llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c"}, path::extension(file));
}

/// What a unit mentions and has only seen declared.
llvm::DenseSet<NameId> namesWantedBy(const Compilation& unit, LinkOutlines& outlines) {
  const LinkOutline& main = outlines.of(canonicalPath(unit.file));
  std::vector<const LinkOutline*> parts;
  for (const llvm::StringRef file : unit.includes.files())
    if (unit.includes.routeTo(file)->depth <= kDeepestInterface) parts.push_back(&outlines.of(file));
  llvm::DenseSet<NameId> wanted;
  for (const LinkOutline* part : parts)
    for (const NameId name : part->declared)
      if (main.mentions(name) && !main.defines(name)) wanted.insert(name);
  for (const LinkOutline* part : parts)
    for (const Export& given : part->exports)
      wanted.erase(given.name);
  return wanted;
}

/// Picks the companions of one unit.
class Selection {
public:
  Selection(const Compilation& unit, const CompanionSearch::Neighbourhood& around, Workspace& workspace,
            LinkOutlines& outlines)
      : unit_(unit), main_(canonicalPath(unit.file)), around_(around), workspace_(workspace),
        outlines_(outlines) {}

  std::vector<Companion> run(const llvm::DenseSet<NameId>& wanted) {
    const auto isKernel = [](const Export& given) { return given.kind == Export::Kind::Kernel; };
    const auto isFunction = [](const Export& given) { return given.kind != Export::Kind::Variable; };
    take(callersOf(main_, isKernel));
    take(definersFor(main_, [&](const Export& given) {
      return wanted.contains(given.name) &&
             (given.kind == Export::Kind::DeviceFunction || given.kind == Export::Kind::Variable);
    }));

    const Files called = definersFor(main_, isFunction);
    if (!take(program(false)) && !take(program(true))) {
      // Of a large program, only the nearest files that have sizes to tell.
      const auto knowsSizes = [&](llvm::StringRef file) { return outlines_.of(file).knowsSizes; };
      if (const Files callers = callersOf(main_, isFunction); llvm::any_of(callers, knowsSizes))
        take(callers);
      take(Files(llvm::from_range, llvm::make_filter_range(called, knowsSizes)));
    }

    std::vector<Companion> companions;
    for (const llvm::StringRef file : taken_)
      if (!isIncludedByAnother(file)) companions.push_back({file.str(), called.contains(file)});
    std::ranges::sort(companions, {}, &Companion::file);
    return companions;
  }

private:
  using Filter = llvm::function_ref<bool(const Export&)>;

  bool fits(const Files& files) {
    uint64_t bytes = 0;
    for (const llvm::StringRef file : files)
      bytes += outlines_.of(file).bytes;
    return files.size() <= CompanionSearch::kMostCompanions && bytes <= CompanionSearch::kMostBytes;
  }

  /// All or none, since some of a function's callers would pass for all of them.
  bool take(const Files& more) {
    Files all = taken_;
    all.insert_range(more);
    if (!fits(all)) return false;
    taken_ = std::move(all);
    return true;
  }

  /// The unit's callers up to the entry points, and all that those need. It stops once they are too many.
  Files program(bool isGpuCodeEnough) {
    const auto isFunction = [](const Export& given) { return given.kind != Export::Kind::Variable; };
    Files files = callersOf(main_, isFunction);
    for (size_t next = 0; next < files.size() && fits(files); ++next)
      files.insert_range(callersOf(files[next], isFunction));
    const auto addDefinersFor = [&](llvm::StringRef user) {
      for (const llvm::StringRef file : definersFor(user, isFunction))
        if (!isGpuCodeEnough || outlines_.of(file).usesGpu) files.insert(file);
    };
    addDefinersFor(main_);
    for (size_t next = 0; next < files.size() && fits(files); ++next)
      addDefinersFor(files[next]);
    return files;
  }

  bool isOwn(llvm::StringRef file) const { return unit_.includes.routeTo(file) != nullptr; }

  bool isIncludedByAnother(llvm::StringRef file) {
    return workspace_.compilationOf(file).includes.routeTo(main_) != nullptr ||
           llvm::any_of(taken_, [&](llvm::StringRef other) {
             return other != file && workspace_.compilationOf(other).includes.routeTo(file) != nullptr;
           });
  }

  /// A member's class is often named only in the header that goes with a file.
  bool knowsOf(llvm::StringRef file, NameId owner) {
    if (outlines_.of(file).mentions(owner)) return true;
    const llvm::StringRef directory = path::parent_path(file);
    return llvm::any_of(workspace_.outlines().of(file).includes, [&](const IncludeDirective& include) {
      const llvm::StringRef header = path::stem(include.name) == path::stem(file)
                                         ? workspace_.files().fileAt(directory, include.name)
                                         : "";
      return !header.empty() && outlines_.of(header).mentions(owner);
    });
  }

  bool uses(llvm::StringRef file, const Export& given) {
    const LinkOutline& user = outlines_.of(file);
    if (!user.mentions(given.name)) return false;
    if (given.owner != 0)
      return knowsOf(file, given.owner) && llvm::none_of(user.exports, [&](const Export& own) {
               return own.name == given.name && own.owner == given.owner;
             });
    const bool isCalled = given.kind == Export::Kind::Kernel || given.kind == Export::Kind::Variable ||
                          std::ranges::binary_search(user.called, given.name);
    return isCalled && !user.defines(given.name);
  }

  /// Programs that lie side by side reuse names, so each means its nearest definition; and of those, one
  /// that the build compiles. Two files with a `main` are two programs.
  Files nearestDefiners(llvm::StringRef user, const Export& wanted) {
    const auto found = around_.definers.find(wanted.name);
    if (found == around_.definers.end()) return {};
    Files nearest;
    std::pair<unsigned, bool> best;
    for (const auto& [file, given] : found->second) {
      if (given.owner != wanted.owner || (outlines_.of(file).definesMain && outlines_.of(user).definesMain))
        continue;
      const std::pair rank{sharedComponents(path::parent_path(file), path::parent_path(user)),
                           workspace_.isBuilt(file)};
      if (rank > best) nearest.clear();
      if (rank >= best) nearest.insert(file);
      best = std::max(best, rank);
    }
    return nearest;
  }

  /// A unit also offers what the files with kernels that it includes define.
  std::vector<Export> exportsOf(llvm::StringRef file) {
    if (file != main_) return outlines_.of(file).exports;
    std::vector<Export> exports;
    for (const llvm::StringRef part : unit_.includes.files())
      if (!isHeader(part) || workspace_.outlines().of(part).definesKernel)
        llvm::append_range(exports, outlines_.of(part).exports);
    return exports;
  }

  Files callersOf(llvm::StringRef file, Filter isWanted) {
    Files callers;
    const bool isProgram = outlines_.of(file).definesMain;
    const std::vector<Export> exports = exportsOf(file);
    for (const std::string& user : around_.files) {
      if (user == file || isOwn(user) || (isProgram && outlines_.of(user).definesMain)) continue;
      const auto isCalled = [&](const Export& given) {
        if (!isWanted(given) || !uses(user, given)) return false;
        return llvm::any_of(nearestDefiners(user, given), [&](llvm::StringRef definer) {
          return definer == file || (file == main_ && isOwn(definer));
        });
      };
      if (llvm::any_of(exports, isCalled)) callers.insert(user);
    }
    return callers;
  }

  Files definersFor(llvm::StringRef user, Filter isWanted) {
    Files definers;
    for (const NameId name : outlines_.of(user).mentioned) {
      const auto found = around_.definers.find(name);
      if (found == around_.definers.end()) continue;
      for (const auto& [file, given] : found->second)
        if (file != user && !isOwn(file) && !definers.contains(file) && isWanted(given) &&
            uses(user, given) && nearestDefiners(user, given).getArrayRef() == llvm::ArrayRef(file))
          definers.insert(file);
    }
    return definers;
  }

  const Compilation& unit_;
  const std::string main_;
  const CompanionSearch::Neighbourhood& around_;
  Workspace& workspace_;
  LinkOutlines& outlines_;
  Files taken_;
};

} // namespace

const std::optional<std::vector<std::string>>& CompanionSearch::sourcesBelow(const std::string& directory) {
  const auto [known, isNew] = sources_.try_emplace(directory);
  if (isNew) known->second = workspace_.files().filesBelow(directory, isSource, kMostNeighbours);
  return known->second;
}

const CompanionSearch::Neighbourhood& CompanionSearch::neighbourhoodOf(llvm::StringRef directory) {
  std::string widest;
  for (const llvm::StringRef level : workspace_.files().upToRoot(directory)) {
    if (!sourcesBelow(level.str())) break;
    widest = level;
  }
  const auto [known, isNew] = neighbourhoods_.try_emplace(widest);
  Neighbourhood& around = known->second;
  if (!isNew || widest.empty()) return around;
  around.files = *sourcesBelow(widest);
  for (const std::string& file : around.files)
    for (const Export& given : outlines_.of(file).exports)
      around.definers[given.name].emplace_back(file, given);
  return around;
}

std::vector<Companion> CompanionSearch::companionsOf(const Compilation& unit) {
  const std::string main = canonicalPath(unit.file);
  const llvm::DenseSet<NameId> wanted = namesWantedBy(unit, outlines_);
  // Most programs are one file, and need no search.
  if (isHeader(main) || (outlines_.of(main).definesMain && wanted.empty())) return {};
  return Selection(unit, neighbourhoodOf(path::parent_path(main)), workspace_, outlines_).run(wanted);
}

} // namespace cudalint
