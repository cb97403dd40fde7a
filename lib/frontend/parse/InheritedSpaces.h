// nvcc lets a definition leave out the `__device__` or `__global__` of its declaration. To Clang that is
// another function, and an error. A first parse notes such definitions; the second supplies the attributes,
// by the means of `#pragma clang attribute`.
#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/Sema/ParsedAttr.h>

#include <map>

namespace clang {
class Diagnostic;
class Token;
} // namespace clang

namespace cudalint {

/// The attributes to supply, by the position of the definition's name.
using InheritedSpaces = std::map<Position, std::vector<llvm::StringRef>>;

/// What the declaration has, if `error` says that a definition does not match it. Otherwise empty.
std::vector<llvm::StringRef> spacesToInherit(const clang::Diagnostic& error);

class SpaceSupplier {
public:
  SpaceSupplier(ParsedUnit& unit, const InheritedSpaces& spaces) : unit_(unit), spaces_(spaces) {}

  void see(const clang::Token& token);

private:
  ParsedUnit& unit_;
  const InheritedSpaces& spaces_;
  clang::AttributeFactory factory_;
  clang::AttributePool attributes_{factory_};
  bool isSupplying_ = false;
};

} // namespace cudalint
