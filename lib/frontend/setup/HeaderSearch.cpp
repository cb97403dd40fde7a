// A directory that is added for one header exposes all the others in it. Two rules keep that harmless. One
// that holds a name like `string.h` goes after the system's directories. And an addition stands only if every
// header that was found before is still the one found.
#include "frontend/setup/HeaderSearch.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

using Kind = SearchDirectory::Kind;

llvm::StringRef HeaderSearch::find(const IncludeDirective& include, llvm::StringRef directory) {
  // On Windows a header beside its includer is the one meant, whatever others the project has.
  std::optional<std::string> actual;
  if (!include.isAngled && files_.fileAt(directory, include.name).empty() &&
      lookUp({include.name, false}).source == Source::Nowhere)
    actual = files_.spellingAt(directory, include.name);
  if (!actual) {
    if (const Match match = findAsSpelled(include, directory); match.source != Source::Nowhere)
      return match.file;
    actual = actualSpellingOf(include.name, directory);
  }
  if (!actual) return {};
  const auto isSame = [&](const Respelling& known) { return known.written == include.name; };
  if (llvm::none_of(added_.respellings, isSame)) added_.respellings.push_back({include.name, *actual});
  return findAsSpelled({*actual, include.isAngled}, directory).file;
}

HeaderSearch::Match HeaderSearch::findAsSpelled(const IncludeDirective& include, llvm::StringRef directory) {
  if (!include.isAngled)
    if (const llvm::StringRef beside = files_.fileAt(directory, include.name); !beside.empty())
      return {Source::Given, beside};
  const Request request{include.name, include.isAngled};
  if (const auto known = settled_.find(request); known != settled_.end()) return known->second;

  if (isOpenToGuess(request, lookUp(request)))
    if (const auto nearest = files_.searchDirectoryFor(include.name, startOfSearch(directory)))
      addDirectory(*nearest, request);
  const Match match = lookUp(request);
  if (match.source == Source::Added && match.isAfterSystem) added_.ownHeaders.push_back(include.name);
  if (match.source != Source::Nowhere) settled_.emplace(request, match);
  return match;
}

llvm::StringRef HeaderSearch::startOfSearch(llvm::StringRef directory) {
  return isWithin(directory, files_.rootOf(home_)) ? directory : home_;
}

std::optional<std::string> HeaderSearch::actualSpellingOf(llvm::StringRef name, llvm::StringRef directory) {
  if (SystemHeaders::hasStandIn(name)) return std::nullopt;
  std::optional<std::string> actual;
  for (const SearchDirectory& given : given_.directories)
    if (!actual) actual = files_.spellingAt(given.path, name);
  if (!actual) actual = files_.spellingNear(startOfSearch(directory), name);
  if (!actual && (system_.has(name.lower()) || SystemHeaders::hasStandIn(name.lower())))
    actual = name.lower();
  return actual == name ? std::nullopt : actual;
}

HeaderSearch::Match HeaderSearch::lookUp(const Request& request) {
  const auto& [name, isAngled] = request;
  for (Kind kind : {Kind::Quote, Kind::Ordinary, Kind::System}) {
    if (kind == Kind::Quote && isAngled) continue;
    if (const Match match = lookIn(kind, name); match.source != Source::Nowhere) return match;
  }
  return system_.has(name) ? Match{Source::System} : lookIn(Kind::After, name);
}

HeaderSearch::Match HeaderSearch::lookIn(Kind kind, llvm::StringRef name) {
  const auto firstIn = [&](const BuildFlags& flags) {
    for (const SearchDirectory& directory : flags.directories)
      if (directory.kind == kind)
        if (const llvm::StringRef file = files_.fileAt(directory.path, name); !file.empty()) return file;
    return llvm::StringRef();
  };
  if (const llvm::StringRef file = firstIn(given_); !file.empty())
    return {Source::Given, kind < Kind::System ? file : ""};
  if (const llvm::StringRef file = firstIn(added_); !file.empty())
    return {Source::Added, file, kind == Kind::After};
  return {};
}

bool HeaderSearch::isOpenToGuess(const Request& request, const Match& match) {
  const auto& [name, isAngled] = request;
  if (match.source == Source::Given || system_.isStandard(name)) return false;
  return match.source != Source::System || !isAngled;
}

void HeaderSearch::addDirectory(const std::string& directory, const Request& request) {
  if (lookUp(request).file == files_.fileAt(directory, request.first)) return;
  for (Kind kind : {system_.areHiddenBy(directory) ? Kind::After : Kind::Ordinary, Kind::Quote})
    for (bool goesFirst : {false, true})
      if (tryDirectory({kind, directory}, goesFirst, request)) return;
}

bool HeaderSearch::tryDirectory(const SearchDirectory& directory, bool goesFirst, const Request& request) {
  const std::vector<SearchDirectory> before = added_.directories;
  llvm::erase(added_.directories, directory);
  added_.directories.insert(goesFirst ? added_.directories.begin() : added_.directories.end(), directory);

  const auto stillHolds = [&](const auto& settled) {
    return lookUp(settled.first).file == settled.second.file;
  };
  if (lookUp(request).file == files_.fileAt(directory.path, request.first) &&
      llvm::all_of(settled_, stillHolds))
    return true;
  added_.directories = before;
  return false;
}

} // namespace cudalint
