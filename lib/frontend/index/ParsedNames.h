#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class DeclRefExpr;
class NamedDecl;
class VarDecl;
} // namespace clang

namespace cudalint {

/// All that the parser made of the names in the user's code, also where the syntax tree has no node: in
/// types, attributes, default arguments and local classes.
struct ParsedNames {
  std::vector<clang::SourceLocation> places;
  std::vector<const clang::DeclRefExpr*> references;
  /// Variables that are declared for a second time.
  std::vector<const clang::VarDecl*> redeclarations;
  /// Types' names and constants.
  std::vector<const clang::NamedDecl*> definitions;
};

ParsedNames parsedNamesOf(ParsedUnit& unit);

} // namespace cudalint
