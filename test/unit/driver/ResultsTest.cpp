// How results travel, merge, and are read from the toolkit's compiler.
#include "driver/Merge.h"
#include "driver/Resources.h"
#include "driver/Serialization.h"

#include <gmock/gmock.h>

namespace cudalint {
namespace {

using enum KernelStatus;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

KernelReport kernel(const std::string& name, KernelStatus status, const std::string& file = "/k.cuh") {
  return {.name = name, .position = {file, 3, 17}, .status = status};
}

Finding finding(const std::string& check, const std::string& kernelName, const std::string& file = "/k.cuh") {
  return {.check = check, .range = Range::at({file, 3, 17}), .kernel = kernelName};
}

LintResult skipped(const std::string& name) {
  return {{finding("not-analyzed", name)}, {kernel(name, Skipped)}};
}

LintResult richResult() {
  Finding race = finding("data-race", "k");
  race.severity = Severity::Error;
  race.details = {"one", "", std::string("nul\0\xff", 5)};
  race.notes = {{{"/a b.cu", 9, 1}, "launched here"}};
  KernelReport full = kernel("k", Partial);
  full.launch = LaunchReport{.position = {"/a.cu", 9, 1}, .block = {32, 8, 1}, .assumption = "n = 4096"};
  full.resources = KernelResources{.registers = 40};
  full.accesses = {{.text = "a[i]", .perRequest = 4.25, .sample = {{0, -4, 8}, 7}}, {.text = "b[a[i]]"}};
  return {{race}, {full, kernel("bare", Skipped)}, {"remark"}, {"failure"}};
}

TEST(Serialization, KeepsEveryField) {
  EXPECT_EQ(llvm::cantFail(deserialize(serialize(richResult()))), richResult());
  EXPECT_EQ(llvm::cantFail(deserialize(serialize({}))), LintResult{});
}

TEST(Serialization, RefusesAnAnswerCutAnywhere) {
  const std::string bytes = serialize(richResult());
  for (size_t size = 0; size < bytes.size(); ++size)
    ASSERT_TRUE(llvm::errorToBool(deserialize(bytes.substr(0, size)).takeError())) << size;
}

TEST(Merge, SaysOnceWhatTwoIncludersSay) {
  const LintResult unit{{finding("data-race", "k")}, {kernel("k", Analyzed)}, {"remark"}, {"failure"}};
  EXPECT_EQ(mergeResults({unit, unit}), unit);
}

TEST(Merge, KeepsInstantiationsAndNamesakesApart) {
  const std::vector kernels{kernel("k<int>", Analyzed, "/a.cu"), kernel("k<float>", Analyzed),
                            kernel("k<int>", Analyzed)};
  EXPECT_EQ(mergeResults({{.kernels = {kernels[2], kernels[1]}}, {.kernels = {kernels[0]}}}).kernels,
            kernels);
}

TEST(Merge, PrefersTheFullerExaminationAndThenARealLaunch) {
  KernelReport launched = kernel("k", Analyzed);
  launched.launch = LaunchReport{.position = {"/main.cu", 20, 3}};
  const LintResult merged = mergeResults(
      {{.kernels = {kernel("k", Partial)}}, {.kernels = {kernel("k", Analyzed)}}, {.kernels = {launched}}});
  EXPECT_THAT(merged.kernels, ElementsAre(launched));
}

TEST(Merge, AKernelExaminedAnywhereIsNotAlsoSkipped) {
  const LintResult examined{.kernels = {kernel("k<float>", Partial)}};
  EXPECT_EQ(mergeResults({skipped("k<float>"), examined}), examined);
  EXPECT_EQ(mergeResults({examined, skipped("k<float>")}), examined);
  EXPECT_EQ(mergeResults({skipped("k"), examined}), examined);
}

TEST(Merge, AnInstantiationThatNobodyExaminedStaysSkipped) {
  const LintResult merged = mergeResults({skipped("k<half>"), {.kernels = {kernel("k<float>", Analyzed)}}});
  EXPECT_THAT(merged.kernels, ElementsAre(kernel("k<float>", Analyzed), kernel("k<half>", Skipped)));
  EXPECT_THAT(merged.findings, ElementsAre(finding("not-analyzed", "k<half>")));
}

TEST(Merge, RestrictsAnIncluderToItsHeaderAndWhatThatCalls) {
  LintResult unit{{finding("in-header", "k"), finding("in-callee", "k", "/helper.cuh"),
                   finding("at-launch", "k", "/main.cu"), finding("elsewhere", "other", "/helper.cuh")},
                  {kernel("k", Analyzed), kernel("other", Analyzed, "/main.cu")}};
  restrictTo(unit, {"/k.cuh"}, "/main.cu");
  EXPECT_THAT(unit.kernels, ElementsAre(kernel("k", Analyzed)));
  EXPECT_THAT(unit.findings,
              ElementsAre(finding("in-header", "k"), finding("in-callee", "k", "/helper.cuh")));
}

TEST(PtxasLog, GivesEachKernelItsOwnFigures) {
  const ResourceTable table = parsePtxasLog(R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z3bigPf' for 'sm_80'
ptxas info    : Function properties for _Z3bigPf
    256 bytes stack frame, 24 bytes spill stores, 36 bytes spill loads
ptxas info    : Used 255 registers, used 0 barriers, 360 bytes cmem[0]
ptxas info    : Function properties for _Z6calleef
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Compiling entry function 'small' for 'sm_80'
ptxas info    : Function properties for small
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 8 registers, used 1 barriers, 128 bytes smem
)");
  EXPECT_THAT(table, ElementsAre(Pair("_Z3bigPf", KernelResources{255, 256, 24, 36}),
                                 Pair("small", KernelResources{8})));
  EXPECT_THAT(parsePtxasLog("ptxas info    : 0 bytes gmem\n"), IsEmpty());
}

TEST(Resources, AreFoundByClangsNameForTheKernel) {
  const ResourceTable table{{"_Z1kPf", {1}},
                            {"_Z1kPi", {2}},
                            {"plain", {3}},
                            {"_ZN36_GLOBAL__N__5e2c1f0a_4_a_cu_9d41b7e21kEPf", {4}}};
  EXPECT_EQ(findResources(table, "_Z1kPi"), KernelResources{2});
  EXPECT_EQ(findResources(table, "plain"), KernelResources{3});
  EXPECT_EQ(findResources(table, "_ZL1kPf__intern__d9f90d613bf4625b"), KernelResources{1});
  EXPECT_EQ(findResources(table, "_ZN12_GLOBAL__N_11kEPf__intern__d9f90d613bf4625b"), KernelResources{4});
  EXPECT_EQ(findResources(table, "_Z1kPd"), std::nullopt);
}

} // namespace
} // namespace cudalint
