#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/Lex/Token.h>

namespace cudalint {

/// Finds launches in the stream of preprocessed tokens, so that one which the parser dropped can be named.
class LaunchScanner {
public:
  void see(const clang::Token& token);
  const std::vector<WrittenLaunch>& launches() const { return launches_; }

private:
  std::vector<WrittenLaunch> launches_;
  /// Those since the statement or its latest launch began.
  std::vector<WrittenName> names_;
  bool isInLaunchCall_ = false;
};

} // namespace cudalint
