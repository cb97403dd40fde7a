#pragma once

#include "model/terms/Term.h"

#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudalint {

using ObjectId = unsigned;
inline constexpr ObjectId kNullObject = 0;

struct FunctionChoice {
  Term condition;
  const clang::FunctionDecl* function = nullptr;
};

template <typename Part>
struct AtOffset {
  unsigned offset = 0;
  Part value;
};

struct ByteRange {
  unsigned begin = 0;
  unsigned end = 0;

  bool isEmpty() const { return begin == end; }
  bool operator==(const ByteRange&) const = default;
};

/// What a host expression yields. A glvalue yields its address.
struct Value {
  enum class Kind : uint8_t { Unknown, Integer, Real, Pointer, Function, Aggregate };
  using Member = AtOffset<Value>;

  Kind kind = Kind::Unknown;
  /// The number, or a pointer's byte offset.
  Term term;
  ObjectId object = kNullObject;
  /// For a pointer into an array that is only part of its object: that array's bytes.
  ByteRange array;
  /// For a pointer that is null on some paths: the condition under which it is not.
  Term isPresent;
  std::vector<FunctionChoice> functions;
  std::vector<Member> members;

  static Value integer(Term term);
  static Value real(Term term);
  static Value pointer(ObjectId object);
  static Value function(const clang::FunctionDecl& function);

  bool isInteger() const { return kind == Kind::Integer; }
  bool isAddress() const { return kind == Kind::Pointer && object != kNullObject; }
  /// A pointer moved by that many bytes; anything else stays as it is.
  Value advanced(const Term& bytes) const;
  Value advanced(int64_t bytes) const { return advanced(Term::constant(bytes, 64)); }
  /// An aggregate's scalar at that offset.
  Value memberAt(unsigned offset) const;
  uint64_t hash() const;
};

} // namespace cudalint
