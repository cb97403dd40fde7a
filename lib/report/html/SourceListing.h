#pragma once

#include "model/results/LintResult.h"
#include "report/SourceLines.h"
#include "report/html/Html.h"

#include <map>

namespace cudalint::report {

/// The page's annotated source, and the links and excerpts by which its other parts refer to it.
class SourceListing {
public:
  /// Both must outlive the listing.
  SourceListing(const LintResult& result, const OutputOptions& options);

  /// Links to the line, if the listing has it.
  Html linkTo(const Position& position, llvm::StringRef text) const;
  Html linkTo(const Position& position) const;

  /// The finding's line and its neighbours. Empty if the file cannot be read.
  Html excerptAround(const Finding& finding) const;

  /// Every file that the result mentions. Long stretches that nothing refers to are left out.
  Html files() const;

private:
  struct Annotations {
    std::vector<const Finding*> findings;
    std::vector<const AccessReport*> accesses;
  };

  struct File {
    size_t number = 0;
    llvm::ArrayRef<std::string> lines;
    /// For each line, whether it starts inside a block comment.
    std::vector<bool> inComment;
    /// Has an entry, if only an empty one, for each line that the page links to.
    std::map<unsigned, Annotations> annotations;
  };

  /// Null if the file cannot be read or has no such line.
  Annotations* annotate(const Position& position);
  const File* fileWith(const Position& position) const;
  static std::string anchorOf(const File& file, unsigned line);
  static Html numberedCode(const File& file, unsigned line, const Finding* finding);
  Html annotatedLine(const File& file, unsigned line) const;
  Html listingOf(const File& file) const;

  const LintResult& result_;
  const OutputOptions& options_;
  SourceLines sources_;
  std::map<std::string, File> files_;
};

/// The id of the card for `result.findings[index]`.
std::string findingAnchor(size_t index);

} // namespace cudalint::report
