#pragma once

#include "frontend/host/eval/Machine.h"

namespace cudalint {

/// The numbers that a program reads from text. Reading the same text again gives the same symbol.
class TextInputs {
public:
  explicit TextInputs(HostMachine& machine) : machine_(machine) {}

  /// `manner` tells apart the readings of one text that can differ, such as those in two bases.
  Value numberIn(const Value& text, uint64_t manner, clang::QualType type, const std::string& name = "");
  /// What a pointer into a word of a known command line points to.
  std::optional<llvm::StringRef> knownText(const Value& text) const;
  Value environmentVariable(llvm::StringRef name);
  /// Any text but the command line and the environment may have changed.
  void noteUnfollowedCall() { ++unfollowedCalls_; }

private:
  struct Reading {
    Term number;
    /// The conditions under which it was made.
    std::vector<Term> facts;
  };

  HostMachine& machine_;
  std::map<uint64_t, Reading> readings_;
  llvm::StringMap<Value> environment_;
  uint64_t unfollowedCalls_ = 0;
};

} // namespace cudalint
