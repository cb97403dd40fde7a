#pragma once

#include "frontend/host/eval/State.h"
#include "frontend/parse/LinkedUnits.h"
#include "model/host/Host.h"

#include <clang/AST/Decl.h>

#include <deque>

namespace cudalint {

struct HostFrame {
  const clang::FunctionDecl* function = nullptr;
  Position callSite;
  std::map<const clang::Decl*, Value> variables;
  /// What a lambda captured by copy, which lies in its closure.
  std::map<const clang::Decl*, Value> copies;
  Value self;
  /// The variables in scope whose destructors matter.
  std::vector<std::pair<const clang::VarDecl*, Value>> guards;
  std::vector<std::pair<State, Value>> returns;
  /// For each enclosing loop or switch, and each enclosing loop.
  std::vector<std::vector<State>> breaks;
  std::vector<std::vector<State>> continues;
  /// The paths that wait at a label further on.
  llvm::SmallMapVector<const clang::LabelDecl*, std::vector<State>, 1> jumps;
};

/// The calls and the loops that the evaluator is in, outermost first.
struct HostStack {
  std::deque<HostFrame> frames;
  std::vector<LoopTurn> turns;
  /// Some path came to the end of the entry point.
  bool hasReturned = false;

  HostFrame& top() { return frames.back(); }

  std::vector<std::string> functionNames() const {
    std::vector<std::string> names;
    for (const HostFrame& frame : frames)
      if (frame.function->getIdentifier()) names.push_back(frame.function->getName().str());
    return names;
  }

  /// The calls in the user's files, innermost first.
  std::vector<Position> callers(const LinkedUnits& units) const {
    std::vector<Position> sites;
    for (const HostFrame& frame : llvm::reverse(frames))
      if (frame.callSite.isValid() && units.isUserFile(frame.callSite.file)) sites.push_back(frame.callSite);
    return sites;
  }
};

} // namespace cudalint
