#include "HostSource.h"

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::MatchesRegex;

class LostLaunches : public HostSource {
protected:
  /// Each as "kernel:line: reason".
  std::vector<std::string> losses(const std::string& text, const HostBudget& budget = {}) {
    evaluate(text, budget);
    std::vector<std::string> found;
    found.reserve(lost.size());
    for (const LostLaunch& each : lost)
      found.push_back(code.kernels[each.kernel].name + ":" + std::to_string(each.gap.position.line) + ": " +
                      each.gap.reason);
    return found;
  }

  /// `f0` to `fN`, of which each calls the one before it in that way, with `@` for its name.
  static std::string chain(int length, llvm::StringRef body) {
    std::string text;
    for (int level = 1; level <= length; ++level)
      text += "void f" + std::to_string(level) + "(int* d) { " +
              llvm::join(llvm::split(body, '@'), "f" + std::to_string(level - 1)) + " } ";
    return text;
  }
};

TEST_F(LostLaunches, TheStepLimitLosesWhatComesLaterEvenIfItWasSeenBefore) {
  EXPECT_THAT(losses("void f0(int* d) { cudaGetLastError(); } " + chain(12, "@(d); @(d);") + R"(
    void last(int* d, int n) { k<<<1, 1>>>(d, n); }
    void run(int* d) { peek<<<1, 1>>>(d); last(d, 0); f12(d); last(d, 1); if (false) peek<<<1, 1>>>(d); })",
                     {.perEntry = 2000}),
              ElementsAre(MatchesRegex("k:2: .*limit on steps")));
  EXPECT_EQ(host.launches.size(), 2);
  EXPECT_TRUE(host.traces.at(0).isUncertain);
}

TEST_F(LostLaunches, EntryPointsAfterTheFilesBudgetStillGetTheirShare) {
  EXPECT_THAT(losses("void f0(int* d) { cudaGetLastError(); } " + chain(12, "@(d); @(d);") + R"(
    void small(int* d) { peek<<<1, 1>>>(d); }
    void large(int* d) { f6(d); k<<<1, 1>>>(d, 0); })",
                     {.perEntry = 5000, .perFile = 5000, .leastPerEntry = 200}),
              ElementsAre(MatchesRegex("k:3: .*limit on steps")));
  EXPECT_EQ(code.kernels[host.launches.at(0).kernel].name, "peek");
}

TEST_F(LostLaunches, TheLimitOnEventsLosesWhatComesLater) {
  EXPECT_THAT(losses("void f0(int* d) { cudaGetLastError(); } " + chain(16, "@(d); @(d);") +
                         "\nvoid run(int* d) { f16(d); k<<<1, 1>>>(d, 0); }",
                     {.perEntry = 3'000'000}),
              ElementsAre(MatchesRegex("k:2: .*limit on launches and copies")));
}

TEST_F(LostLaunches, ALoopThatIsCutShortLosesOnlyWhatItsFirstTurnDoesNotReach) {
  EXPECT_THAT(losses("void f0(int* d) { cudaGetLastError(); } " + chain(12, "@(d); @(d);") + R"(
    void run(int* d) { for (int i = 0; i < 99; ++i) { f12(d); peek<<<1, 1>>>(d); if (i == 9) k<<<1, 1>>>(d, i); } })"),
              ElementsAre(MatchesRegex("k:2: .*loop.*limit on steps")));
}

TEST_F(LostLaunches, ADeepCallIsLost) {
  EXPECT_THAT(losses("void f0(int* d) { k<<<1, 1>>>(d, 0); } " + chain(40, "@(d);")),
              ElementsAre(MatchesRegex("k:1: .*limit on depth")));
}

TEST_F(LostLaunches, AHandlerIsFollowedAndWhatOnlyItLeadsToIsLost) {
  EXPECT_THAT(losses(R"(void again(int* d) { k<<<1, 1>>>(d, 0); }
    void run(int* d) { try { peek<<<1, 1>>>(d); again(d); } catch (...) { again(d); } }
    void after(int* d) { try { throw 1; } catch (int) {} peek<<<1, 1>>>(d); })"),
              ElementsAre(MatchesRegex("peek:3: .*'catch'")));
  EXPECT_EQ(llvm::count_if(host.launches, [](const Launch& launch) { return launch.facts.size() == 1; }), 1);
}

TEST_F(LostLaunches, AJumpForwardsIsFollowed) {
  EXPECT_THAT(losses("void run(int* d, int n) { if (n > 4) goto wide; return; wide: k<<<1, 1>>>(d, n); }"),
              IsEmpty());
  EXPECT_EQ(host.launches.at(0).facts.size(), 1);
}

TEST_F(LostLaunches, OtherJumpsLoseWhatFollowsInTheCallerToo) {
  EXPECT_THAT(losses(R"(void spin() { int i = 0; again: if (++i < 9) goto again; cudaGetLastError(); }
    void run(int* d) { spin(); k<<<1, 1>>>(d, 0); }
    void into(int* d) { goto inside; { inside: peek<<<1, 1>>>(d); } })"),
              ElementsAre(MatchesRegex("k:2: .*'goto'.*"), MatchesRegex("peek:3: .*'goto'.*")));
}

TEST_F(LostLaunches, AnUnknownPointerLosesTheKernelsThatItCouldHold) {
  EXPECT_THAT(
      losses(R"(__global__ void unrelated(int*, int) {} void (*table[])(int*, int) = {k}; auto other = peek;
    void run(int* d, int which) { unrelated<<<1, 1>>>(d, 0); table[which]<<<1, 1>>>(d, 0); })"),
      ElementsAre(MatchesRegex("k:2: .*pointer.*")));
}

TEST_F(LostLaunches, AWrapperThatOnlyDeadCodeCallsLosesNothing) {
  EXPECT_THAT(
      losses(R"(template <class Kernel, class... Arguments> void start(Kernel kernel, Arguments... all) {
      cudaLaunchConfig_t config{1, 1}; cudaLaunchKernelEx(&config, kernel, all...); }
    void choose(int* d, bool peeks) { if (peeks) start(peek, d); else start(k, d, 0); }
    void run(int* d) { choose(d, false); })"),
      testing::IsEmpty());
}

TEST_F(LostLaunches, ALambdaThatNothingIsSeenToCallIsLost) {
  EXPECT_THAT(losses(R"(template <class F> void each(F work) { void keep(void*); keep(&work); }
    void run(int* d) { each([=](int n) { k<<<1, 1>>>(d, n); }); [=] { peek<<<1, 1>>>(d); }(); })"),
              ElementsAre(MatchesRegex("k:2: .*lambda.*")));
}

TEST_F(LostLaunches, DeadCodeIsNoLoss) {
  EXPECT_THAT(losses(R"(constexpr bool kDebug = false;
    void helper(int* d, bool checks) { if (checks) k<<<1, 1>>>(d, 0); }
    void run(int* d) {
      helper(d, false);
      if (kDebug) k<<<1, 1>>>(d, 0);
      for (int i = 0; i < 0; ++i) k<<<1, 1>>>(d, 0);
      switch (2) { case 1: k<<<1, 1>>>(d, 0); }
      kDebug && (k<<<1, 1>>>(d, 0), true);
      if (cudaGetLastError() != cudaSuccess) k<<<1, 1>>>(d, 0);
      [=](auto n) { k<<<1, 1>>>(d, n); }(1);
      goto done;
      k<<<1, 1>>>(d, 0);
    done:
      return;
      k<<<1, 1>>>(d, 0);
    })"),
              IsEmpty());
}

} // namespace
} // namespace cudalint
