// What holds on one path through host code. Every branch copies it, so copies share what they have in common.
#pragma once

#include "frontend/host/eval/Coverage.h"
#include "frontend/host/eval/Value.h"

#include <array>
#include <map>

namespace cudalint {

/// Deeper terms are given up, which also bounds the recursion over them.
inline constexpr unsigned kDeepestHostTerm = 400;

struct Contents {
  std::map<int64_t, Value> cells;
  /// Cells that were never written read the same for as long as this stays.
  unsigned generation = 0;
};

/// A persistent trie. Unlike llvm::ImmutableMap, it finds where two versions differ without visiting the
/// rest.
class ObjectMap {
public:
  /// Null for an object that was never written.
  const Contents* find(ObjectId object) const;
  /// The place of the object's contents in this version alone.
  std::shared_ptr<Contents>& slotOf(ObjectId object);
  /// The objects of this version whose contents `other` does not share, in order.
  std::vector<ObjectId> changedFrom(const ObjectMap& other) const;

private:
  static constexpr unsigned kFanOut = 8;
  struct Node {
    std::shared_ptr<Contents> contents;
    /// By the next digit of the id, lowest first.
    std::array<std::shared_ptr<Node>, kFanOut> children;
  };

  static void collectChanges(const Node* own, const Node* other, uint64_t id, uint64_t scale,
                             std::vector<ObjectId>& changed);

  std::shared_ptr<Node> root_;
};

struct State {
  bool isLive = true;
  /// The path is not live because the evaluator gave it up, and not because it ends.
  std::optional<HostObstacle> abandonedFor;
  std::vector<Term> facts;
  ObjectMap objects;
  /// The environment's own claims about this path, by rising number. Where paths meet, only those of both
  /// stay.
  std::vector<unsigned> claims;

  void assume(const Term& condition);
};

} // namespace cudalint
