// Only a rule may drop evidence. Each has a name, a reason, and a test of the correct idiom that needs it.
#pragma once

#include "analysis/triage/Case.h"

namespace cudalint {

struct Verdict {
  bool drops = false;
  /// What the evidence turns out to rest on, which makes it a warning.
  std::optional<Premise> premise;
  std::optional<BenignRace::Idiom> idiom;

  static Verdict keep() { return {}; }
  static Verdict dropIf(bool condition) { return {condition}; }
  /// Drops a race, which the advice `benign-race` then shows.
  static Verdict benignIf(bool condition, BenignRace::Idiom idiom) {
    return {condition, std::nullopt, idiom};
  }
  static Verdict demote(Premise::Kind kind, std::string clause) {
    return {false, Premise{kind, std::move(clause)}};
  }
};

struct Rule {
  std::string_view name;
  /// One or two sentences, for --why-not and the docs: what it lets pass, and why that is right.
  std::string_view reason;
  Verdict (*judge)(const Case&) = nullptr;
};

struct RegisteredRule {
  explicit RegisteredRule(const Rule& rule);
};

} // namespace cudalint
