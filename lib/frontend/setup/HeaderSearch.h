#pragma once

#include "frontend/setup/BuildFlags.h"
#include "frontend/setup/SourceOutline.h"
#include "frontend/setup/SystemHeaders.h"

#include <map>

namespace cudalint {

/// Follows the compiler's search for the headers of one unit, and extends it where it would fail.
class HeaderSearch {
public:
  /// `home` is the directory of the unit's main file.
  HeaderSearch(const BuildFlags& given, llvm::StringRef home, SystemHeaders& system, ProjectFiles& files)
      : given_(given), home_(home), system_(system), files_(files) {}

  /// The project's header that a directive in `directory` includes. Empty for a system or missing header.
  llvm::StringRef find(const IncludeDirective& include, llvm::StringRef directory);

  /// The flags to add so that the compiler finds the same.
  const BuildFlags& addedFlags() const { return added_; }

private:
  enum class Source : uint8_t { Nowhere, System, Given, Added };
  struct Match {
    Source source = Source::Nowhere;
    /// Empty for a system header.
    llvm::StringRef file;
    bool isAfterSystem = false;
  };
  /// A header's name, and whether it is in angle brackets.
  using Request = std::pair<std::string, bool>;

  Match findAsSpelled(const IncludeDirective& include, llvm::StringRef directory);
  std::optional<std::string> actualSpellingOf(llvm::StringRef name, llvm::StringRef directory);
  llvm::StringRef startOfSearch(llvm::StringRef directory);
  Match lookUp(const Request& request);
  Match lookIn(SearchDirectory::Kind kind, llvm::StringRef name);
  bool isOpenToGuess(const Request& request, const Match& match);
  void addDirectory(const std::string& directory, const Request& request);
  bool tryDirectory(const SearchDirectory& directory, bool goesFirst, const Request& request);

  const BuildFlags& given_;
  llvm::StringRef home_;
  SystemHeaders& system_;
  ProjectFiles& files_;
  BuildFlags added_;
  std::map<Request, Match> settled_;
};

} // namespace cudalint
