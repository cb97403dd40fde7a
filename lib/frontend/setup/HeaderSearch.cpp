// A directory that is added for one header exposes all the others in it. Two rules keep that harmless. One
// that holds a name like `string.h` goes after the system's directories. And an addition stands only if every
// header that was found before is still the one found.
#include "frontend/setup/HeaderSearch.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

using Kind = SearchDirectory::Kind;

llvm::StringRef HeaderSearch::find(const IncludeDirective& include, llvm::StringRef directory) {
  if (!include.isAngled)
    if (const llvm::StringRef beside = files_.fileAt(directory, include.name); !beside.empty()) return beside;
  const Request request{include.name, include.isAngled};
  if (const auto known = settled_.find(request); known != settled_.end()) return known->second;

  if (isOpenToGuess(request, lookUp(request))) {
    const llvm::StringRef from = isWithin(directory, files_.rootOf(home_)) ? directory : home_;
    if (const auto nearest = files_.searchDirectoryFor(include.name, from)) addDirectory(*nearest, request);
  }
  const Match match = lookUp(request);
  if (match.source == Source::Added && match.isAfterSystem) added_.ownHeaders.push_back(include.name);
  if (match.source != Source::Nowhere) settled_.emplace(request, match.file);
  return match.file;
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

  const auto stillHolds = [&](const auto& settled) { return lookUp(settled.first).file == settled.second; };
  if (lookUp(request).file == files_.fileAt(directory.path, request.first) &&
      llvm::all_of(settled_, stillHolds))
    return true;
  added_.directories = before;
  return false;
}

} // namespace cudalint
