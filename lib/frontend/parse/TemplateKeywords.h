// nvcc takes `Traits<T>::load<4>(p)` and `v.get<N>()` without the `template` that C++ asks for. A first parse
// finds such names by their errors; the second supplies the keyword, by a macro that lasts for one token.
#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <set>

namespace clang {
class IdentifierInfo;
class Token;
} // namespace clang

namespace cudalint {

/// The names that the unit's errors show to lack the keyword.
std::set<Position> namesLackingKeyword(ParsedUnit& unit);

class KeywordSupplier {
public:
  explicit KeywordSupplier(ParsedUnit& unit) : unit_(unit) {}

  void see(const clang::Token& token);

private:
  ParsedUnit& unit_;
  clang::IdentifierInfo* defined_ = nullptr;
};

} // namespace cudalint
