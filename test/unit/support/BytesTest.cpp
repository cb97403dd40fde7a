#include "support/Bytes.h"

#include <gmock/gmock.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <chrono>
#include <map>
#include <set>
#include <unordered_map>

namespace cudalint {
namespace {

enum class Colour : uint8_t { Red, Green };

struct Padded {
  bool flag = false;
  double weight = 0;
  std::optional<uint16_t> count;

  bool operator==(const Padded&) const = default;
};

struct Tree {
  std::string name;
  std::vector<Tree> children;

  bool operator==(const Tree&) const = default;
};

struct Everything {
  std::variant<std::monostate, int, std::string, Padded> choice;
  std::vector<std::variant<std::monostate, Colour, Tree>> choices;
  std::map<std::pair<int, std::string>, std::vector<Padded>> table;
  std::unordered_map<int, Colour> colours;
  std::set<std::string> names;
  std::array<std::string, 2> words;
  std::array<int64_t, 3> extents{};
  std::optional<Tree> tree;
  std::tuple<char, float> tuple;
  std::vector<bool> bits;
  llvm::SmallVector<unsigned, 2> small;
  std::chrono::seconds time{};
  std::optional<int> absentIfCleared = 7;
  std::vector<int> emptyIfCleared{1};

  bool operator==(const Everything&) const = default;
};

Everything filled() {
  return {.choice = Padded{true, 1.5, 3},
          .choices = {std::monostate{}, Colour::Green, Tree{"leaf", {}}},
          .table = {{{-1, "a"}, {Padded{}, Padded{true, -2, 0}}}, {{2, ""}, {}}},
          .colours = {{4, Colour::Green}},
          .names = {"x", std::string("y\0z", 3)},
          .words = {"one", std::string(300, 'w')},
          .extents = {INT64_MIN, 0, INT64_MAX},
          .tree = Tree{"root", {Tree{"child", {Tree{}}}}},
          .tuple = {'c', 0.25F},
          .bits = {true, false, true},
          .small = {1, 2, 3},
          .time = std::chrono::seconds(9),
          .absentIfCleared = std::nullopt,
          .emptyIfCleared = {}};
}

TEST(Bytes, EveryKindOfValueComesBack) {
  for (const Everything& value : {Everything(), filled()})
    EXPECT_TRUE(fromBytes<Everything>(toBytes(value)) == value);
}

TEST(Bytes, FewerOrMoreBytesAreNoValue) {
  const std::string stored = toBytes(filled());
  for (size_t size = 0; size < stored.size(); ++size)
    EXPECT_FALSE(fromBytes<Everything>(stored.substr(0, size))) << size;
  EXPECT_FALSE(fromBytes<Everything>(stored + '\0'));
}

TEST(Bytes, AnImpossibleCountOrAlternativeIsNoValue) {
  const std::string hugeCount = "\xff\xff\xff\xff\xff\xff\xff\x7f";
  EXPECT_FALSE(fromBytes<std::vector<Tree>>(hugeCount));
  EXPECT_FALSE(fromBytes<std::string>(hugeCount));
  EXPECT_FALSE((fromBytes<std::variant<std::monostate, int>>("\x02")));
}

TEST(Bytes, PaddingIsLeftOut) { EXPECT_EQ(toBytes(Padded{}).size(), sizeof(bool) + sizeof(double) + 1); }

TEST(Bytes, NeighboursCannotTradeTheirContents) {
  EXPECT_NE(toBytes(std::string("ab"), std::string("c")), toBytes(std::string("a"), std::string("bc")));
}

} // namespace
} // namespace cudalint
