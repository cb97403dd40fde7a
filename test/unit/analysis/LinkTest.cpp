// What the cache's keys hold, and what they leave out.
#include "IrKernel.h"
#include "analysis/Fingerprint.h"
#include "analysis/link/LaunchLinker.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

/// One launch, of `n` items in the first of two buffers. Other symbols and buffers are numbered before its
/// own.
HostModel programWith(unsigned others) {
  const Term n = Term::symbol(others, 32);
  const IsolatedLaunch own = launchOf(blocksFor(n, 128), 128, n);
  HostModel host{.symbols = std::vector<Symbol>(others, {"other"}),
                 .buffers = std::vector<Buffer>(others),
                 .launches = {*own.launch}};
  host.symbols.push_back(own.symbols[0]);
  host.buffers.push_back(
      {"x", BufferKind::Device, (n * number(4)).resized(64, true), {"k.cu", others + 1, 1}});
  host.buffers.push_back({"y"});
  Launch& launch = host.launches[0];
  launch.range = Range::at({"k.cu", others + 2, 1});
  launch.arguments[0].pointer.buffer = others;
  launch.arguments[1].pointer.buffer = others + 1;
  launch.facts = {less(number(0), n)};
  return host;
}

LaunchLinker::Linked firstLaunchOf(const HostModel& host) {
  return LaunchLinker(host).isolate(0, IrKernel("").prepared.facts.lowered.slots);
}

uint64_t keyOf(const HostModel& host) { return fingerprintOf(firstLaunchOf(host).isolated); }

TEST(LinkTest, SymbolsAndBuffersAreNumberedFromZero) {
  const auto [isolated, buffers] = firstLaunchOf(programWith(3));
  EXPECT_EQ(buffers, (std::vector<BufferId>{3, 4}));
  ASSERT_EQ(isolated.symbols.size(), 1U);
  EXPECT_EQ(isolated.symbols[0].name, "n");
  EXPECT_EQ(isolated.launch->grid[0].symbols(), SymbolSet{0});
  EXPECT_EQ(isolated.buffers[0].bytes.symbols(), SymbolSet{0});
  EXPECT_EQ(isolated.launch->arguments[1].pointer.buffer, 1U);
  EXPECT_FALSE(isolated.launch->range.begin.isValid());
}

TEST(LinkTest, OnlyConnectedFactsAreKept) {
  HostModel host = programWith(3);
  const auto symbol = [](SymbolId id) { return Term::symbol(id, 32); };
  host.launches[0].facts = {less(symbol(1), number(99)), less(symbol(0), number(7)),
                            less(symbol(3), symbol(1))};
  const IsolatedLaunch isolated = firstLaunchOf(host).isolated;
  EXPECT_EQ(isolated.launch->facts.size(), 2U);
  EXPECT_EQ(isolated.symbols.size(), 2U);
}

TEST(LinkTest, FirstLaunchFromEachPlaceComesFirst) {
  HostModel host = programWith(0);
  host.launches.resize(4, Launch(host.launches[0]));
  host.launches[2].kernel = 1;
  host.launches[3].range = Range::at({"k.cu", 50, 1});
  const LaunchLinker linker(host);
  EXPECT_EQ(linker.launchesOf(0).vec(), (std::vector<unsigned>{0, 3, 1}));
  EXPECT_TRUE(linker.launchesOf(2).empty());
}

TEST(LinkTest, GuessKeepsTheBlockOfALaunchThatCouldNotRun) {
  const HostModel host = programWith(0);
  const IsolatedLaunch replacement = LaunchLinker(host).guess(0, {});
  EXPECT_TRUE(replacement.replacesLaunch);
  EXPECT_EQ(replacement.hint.block, Dim3{128});
  EXPECT_FALSE(LaunchLinker(host).guess(1, {}).replacesLaunch);
}

TEST(LinkTest, FingerprintIgnoresTheRestOfTheProgram) {
  HostModel edited = programWith(5);
  edited.launches[0].callers = {{"k.cu", 70, 3}};
  edited.launches[0].facts.push_back(less(Term::symbol(0, 32), number(7)));
  edited.launches[0].arguments.push_back({.parameter = 9, .value = Term::symbol(1, 32)});
  EXPECT_EQ(keyOf(edited), keyOf(programWith(0)));
}

TEST(LinkTest, FingerprintHoldsAllThatCanChangeAResult) {
  const std::map<std::string, void (*)(HostModel&)> edits{
      {"nothing", [](HostModel&) {}},
      {"grid", [](HostModel& host) { host.launches[0].grid[1] = number(2); }},
      {"block", [](HostModel& host) { host.launches[0].block[0] = number(64); }},
      {"rounding", [](HostModel& host) { host.launches[0].grid[0] = blocksFor(number(1000), 128); }},
      {"same grid for other items",
       [](HostModel& host) { host.launches[0].grid[0] = blocksFor(number(1001), 128); }},
      {"shared bytes", [](HostModel& host) { host.launches[0].sharedBytes = Term::constant(16, 64); }},
      {"argument", [](HostModel& host) { host.launches[0].arguments[2].value = number(5); }},
      {"offset",
       [](HostModel& host) { host.launches[0].arguments[1].pointer.offset = Term::constant(4, 64); }},
      {"alias", [](HostModel& host) { host.launches[0].arguments[1].pointer.buffer = 0; }},
      {"null", [](HostModel& host) { host.launches[0].arguments[1].pointer.buffer.reset(); }},
      {"fact", [](HostModel& host) { host.launches[0].facts.clear(); }},
      {"certainty", [](HostModel& host) { host.launches[0].isUncertain = true; }},
      {"size", [](HostModel& host) { host.buffers[0].bytes = Term::constant(400, 64); }},
      {"origin", [](HostModel& host) { host.symbols[0].origin = SymbolOrigin::Input; }},
      {"default", [](HostModel& host) { host.symbols[0].usual = 0; }},
      {"name", [](HostModel& host) { host.symbols[0].name = "count"; }}};
  std::map<uint64_t, std::string> known;
  for (const auto& [name, edit] : edits) {
    HostModel host = programWith(0);
    edit(host);
    const auto [entry, isNew] = known.emplace(keyOf(host), name);
    EXPECT_TRUE(isNew) << name << " is taken for " << entry->second;
  }
}

TEST(LinkTest, KernelsFingerprintFollowsItsCodeAndNotItsNames) {
  const auto keyOfBody = [](const std::string& body) {
    return fingerprintOf(IrKernel(body).prepared.facts.lowered);
  };
  const uint64_t key = keyOfBody("%a = add i32 %t, 1\n store i32 %a, ptr %x");
  EXPECT_EQ(keyOfBody("%renamed = add i32 %t, 1\n store i32 %renamed, ptr %x"), key);
  for (const char* body :
       {"%a = add i32 %t, 2\n store i32 %a, ptr %x", "%a = add i32 %b, 1\n store i32 %a, ptr %x",
        "%a = add nsw i32 %t, 1\n store i32 %a, ptr %x", "%a = add i32 %t, 1\n store i32 %a, ptr %y",
        "%a = add i32 %t, 1\n store volatile i32 %a, ptr %x"})
    EXPECT_NE(keyOfBody(body), key) << body;
}

} // namespace
} // namespace cudalint
