// The user's own words. IR positions are only points; findings need names, ranges and text.
#pragma once

#include "model/device/Memory.h"
#include "model/source/Position.h"

#include <functional>
#include <map>
#include <vector>

namespace cudalint {

class SyntaxTree;

enum class ExpressionRole : uint8_t { Read, Written, Call, Condition, Arithmetic };

struct Expression {
  ExpressionRole role = ExpressionRole::Read;
  Range range;
  std::string text;
  /// The variable that it indexes, if any.
  std::string base;
  /// It picks an element, by a subscript or by adding to a pointer, or it names a variable outright.
  bool isIndexed = false;
};

struct RecordField {
  std::string name;
  std::string type;
  unsigned offset = 0;
  unsigned bytes = 0;
};

struct Record {
  std::string name;
  Position position;
  unsigned bytes = 0;
  std::vector<RecordField> fields;
};

struct Variable {
  std::string name;
  Range range;
  MemorySpace space = MemorySpace::Local;
  uint64_t bytes = 0;
};

/// A `double` literal or call that drags `float` arithmetic into double precision.
struct Promotion {
  Range range;
  std::string text;
  /// The same in single precision.
  std::string replacement;
};

struct SourceIndex {
  /// By the point that debug information gives to the instructions of each.
  std::multimap<Position, Expression> expressions;
  /// The user's structs that device code indexes.
  std::vector<Record> records;
  /// Arrays, and everything in shared or constant memory.
  std::vector<Variable> variables;
  std::vector<Promotion> promotions;
  /// Runtime calls whose error code is thrown away.
  std::vector<Expression> discardedErrors;
  /// Builds the tree on the first call, since only a finding with a fix needs it. Valid while checks run.
  std::function<const SyntaxTree&()> syntax;

  /// The expression at a point, preferring that role; one without text if the point is unknown.
  Expression expressionAt(const Position& point, ExpressionRole role) const;
  const Record* findRecord(const std::string& name, unsigned bytes) const;
  /// The declaration of that name that is nearest before `use`.
  const Variable* findVariable(const std::string& name, const Position& use) const;
};

} // namespace cudalint
