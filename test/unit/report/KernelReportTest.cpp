#include "Results.h"
#include "report/HtmlPage.h"
#include "report/KernelTable.h"
#include "report/Printable.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string tableOf(const KernelReport& kernel) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printKernelTable({.kernels = {kernel}}, optionsWith(""), out);
  return text;
}

std::string stripOf(MemorySpace space, unsigned bytes, int64_t stride) {
  const std::string text = tableOf(kernelWith({stridedLoad(space, bytes, stride, "a[i]")}));
  const size_t start = text.find("      lane");
  return start == std::string::npos ? "" : "\n" + text.substr(start);
}

std::string pageOf(const LintResult& result, const std::string& source = "void k() {\na[i];\n}\n") {
  std::string text;
  llvm::raw_string_ostream out(text);
  printHtmlPage(result, optionsWith(source), out);
  return text.substr(text.find("<body>"));
}

size_t countOf(llvm::StringRef text, llvm::StringRef part) { return text.count(part); }

TEST(KernelTable, GivesFactsThenAccessesWorstFirst) {
  AccessReport gather{rangeOf(2, 9, 12), "in[idx[i]]", MemorySpace::Global, AccessOp::Load, 4};
  gather.requestsPerWarp = 1;
  KernelReport kernel = kernelWith({stridedLoad(MemorySpace::Global, 4, 4, "idx[i]"), gather,
                                    stridedLoad(MemorySpace::Shared, 4, 128, "tile[x]\n  [y]")});
  kernel.launch->assumption = "n = 1024";
  kernel.staticSharedBytes = 49152;
  kernel.estimate = {"an A100", 40, Bottleneck::Memory, 0.9, 0.5, 0.25, 0.1, 16e6, 64e6, 20e12, 2e12};
  EXPECT_EQ(tableOf(kernel), R"(t.cu:1:17: kernel k
  launch      grid (4,1,1), block (256,1,1), at t.cu:3:1
  assumed     n = 1024
  occupancy   38% on sm_80: 24 of 64 warps, in 3 blocks, limited by shared memory (48 KiB);
              registers not counted
  estimate    about 40 us on an A100, bound by memory
  busy        DRAM 90%, L2 50%, L1 and shared memory 25%, compute 10%
  roofline    0.25 FLOP per byte of DRAM traffic, where the roofs meet at 10; it reaches 80% of its
              roof

  line  access       kind              per request      ideal  requests
  2:1   tile[x] [y]  shared load, 4 B  32 wavefronts    1      1
      lane              0       4       8       12      16      20      24      28
      bank 0            # # # # # # # # # # # # # # # # # # # # # # # # # # # # # # # #  32 words
      = 32 words queue at one bank: 32 wavefronts where 1 would do
  2:9   in[idx[i]]   global load, 4 B  depends on data  -      1
  2:1   idx[i]       global load, 4 B  4 sectors        4      1
)");
}

TEST(KernelTable, RanksASmallWasteInALoopAboveALargeOneOutside) {
  AccessReport inLoop = stridedLoad(MemorySpace::Shared, 4, 8, "inLoop");
  inLoop.requestsPerWarp = 256;
  EXPECT_THAT(tableOf(kernelWith({stridedLoad(MemorySpace::Shared, 4, 128, "once"), inLoop})),
              ContainsRegex("inLoop.*once"));
}

TEST(KernelTable, CountsRegistersAndSpillsWhenKnown) {
  KernelReport kernel = kernelWith({});
  kernel.resources = {128, 16, 8, 24};
  kernel.estimate = {"an A100", 1200, Bottleneck::Compute};
  const std::string text = tableOf(kernel);
  EXPECT_THAT(
      text, HasSubstr("25% on sm_80: 16 of 64 warps, in 2 blocks, limited by registers (128 per thread)\n"));
  EXPECT_THAT(text, HasSubstr("128 registers per thread, 16 B of stack, spills: 8 B stored and 24 B loaded"));
  EXPECT_THAT(text, HasSubstr("about 1.2 ms on an A100, bound by compute"));
}

TEST(KernelTable, SaysWhatCannotRunAndWhatWasSkipped) {
  KernelReport kernel = kernelWith({});
  kernel.launch->block = {1ULL << 32, 2};
  EXPECT_THAT(tableOf(kernel), HasSubstr("none: sm_80 cannot run this block"));
  EXPECT_EQ(tableOf({"s", {kFile, 9, 1}, 9, KernelStatus::Skipped, "it does not compile"}),
            "t.cu:9:1: kernel s\n  skipped     it does not compile\n");
}

TEST(KernelTable, FitsAHundredColumns) {
  AccessReport access =
      stridedLoad(MemorySpace::Global, 16, int64_t{1} << 56, std::string(300, 'x') + "\x1b");
  access.range.begin = {"/" + std::string(80, 'h') + ".cuh", 12345, 1};
  access.requestsPerWarp = 1e9;
  const std::string text =
      tableOf(kernelWith({access, stridedLoad(MemorySpace::Shared, 16, 512, "漢字[i]")}));
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    EXPECT_LE(displayWidth(line), 100U) << line.str();
  EXPECT_THAT(text, HasSubstr("...:12345"));
}

TEST(LaneStrip, ShowsTheSlowestPhaseOfAWideAccess) {
  EXPECT_EQ(stripOf(MemorySpace::Shared, 16, 64), R"(
      lane              0       4       8       12      16      20      24      28
      banks 0-3         # . # . # . # .                                                  4 words
      banks 16-19       . # . # . # . #                                                  4 words
      = 4 words queue at one bank for lanes 0-7, served together: 16 wavefronts where 4 would do
)");
}

TEST(LaneStrip, ShowsTheFirstSectorsAndTheirUse) {
  EXPECT_EQ(stripOf(MemorySpace::Global, 4, -8), R"(
      lane              0       4       8       12      16      20      24      28
      sector +0         . . . . . . . . . . . . . . . . . . . . . . . . . . . . . # # #  12 of 32 B
      sector +1         . . . . . . . . . . . . . . . . . . . . . . . . . # # # # . . .  16 of 32 B
      sector +2         . . . . . . . . . . . . . . . . . . . . . # # # # . . . . . . .  16 of 32 B
      and 6 more
      = 128 of 288 bytes are used: 9 sectors where 4 would do
)");
}

TEST(LaneStrip, ShowsConstantAddresses) {
  EXPECT_THAT(stripOf(MemorySpace::Constant, 4, 4), ContainsRegex("byte \\+4 +\\. # \\..*= 32 addresses"));
}

TEST(LaneStrip, IsLeftOutWhereNothingIsWasted) {
  EXPECT_EQ(stripOf(MemorySpace::Shared, 16, 16), "");
  EXPECT_EQ(stripOf(MemorySpace::Global, 4, -4), "");
  EXPECT_EQ(stripOf(MemorySpace::Constant, 4, 0), "");
}

TEST(HtmlPage, KeepsEveryStringAsText) {
  const std::string text = "\"'></style></script><img src=x onerror=alert(1)>&amp;\xff";
  const Position place{text, 1, 1};
  KernelReport kernel = kernelWith({stridedLoad(MemorySpace::Shared, 4, 128, text)});
  kernel.name = kernel.reason = kernel.launch->assumption = text;
  kernel.status = KernelStatus::Partial;
  kernel.position = place;
  const Finding finding{text, Severity::Error, rangeOf(2, 3, 24), text, text, {text}, text, {{place, text}}};
  const std::string page = pageOf({{finding}, {kernel, kernel}, {text}, {text}}, "// " + text + "\n" + text);
  for (const char* markup : {"<img", "</script", "</style", "\"'", "\xff"})
    EXPECT_THAT(page, Not(HasSubstr(markup)));
  EXPECT_THAT(page, HasSubstr("&lt;img src=x onerror=alert(1)&gt;&amp;amp;&lt;FF&gt;"));
}

TEST(HtmlPage, DrawsEachCostlyAccessAndEachPatternOnce) {
  const AccessReport conflict = stridedLoad(MemorySpace::Shared, 4, 128, "a[i]");
  const std::string page =
      pageOf({.kernels = {kernelWith({conflict, conflict, stridedLoad(MemorySpace::Global, 4, 8, "b"),
                                      stridedLoad(MemorySpace::Global, 4, 4, "c")})}});
  EXPECT_EQ(countOf(page, "<svg"), 3U);
  EXPECT_EQ(countOf(page, "<use href=\"#lanes-0\">"), 1U);
  EXPECT_EQ(countOf(page, "<rect class=\"waiting\""), 31U);
  EXPECT_EQ(countOf(page, "<rect class=\"unused\""), 8U);
}

TEST(HtmlPage, IllustratesOnlyFindingsAboutWhereLanesLand) {
  LintResult result{{findingAt(rangeOf(2, 1, 5))},
                    {kernelWith({stridedLoad(MemorySpace::Shared, 4, 128, "a[i]")})}};
  EXPECT_EQ(countOf(pageOf(result), "<svg"), 2U);
  result.findings[0].check = "data-race";
  EXPECT_EQ(countOf(pageOf(result), "<svg"), 1U);
}

TEST(HtmlPage, MarksTheRangeAndColoursComments) {
  const std::string page = pageOf({{findingAt(rangeOf(2, 8, 12))}}, "/* a\nint */ a[1] = \"/*\";\nint b;");
  EXPECT_THAT(page, HasSubstr(R"(<i class="comment">int */</i> <mark>a[<i class="number">1</i>]</mark>)"));
  EXPECT_THAT(page, HasSubstr(R"(<i class="keyword">int</i> b;)"));
}

TEST(HtmlPage, LeavesOutSourceFarFromAnyAnnotation) {
  const std::string page =
      pageOf({{findingAt(rangeOf(100, 1, 2)), findingAt(rangeOf(103, 1, 2))}}, std::string(2000, '\n'));
  EXPECT_THAT(page, ContainsRegex(">84 lines not shown.*id=\"source-1-100\".*>1,882 lines not shown"));
  EXPECT_EQ(countOf(page, ">110</span>"), 1U);
}

TEST(HtmlPage, LinksOnlyToSourceThatItShows) {
  const std::string page = pageOf({{findingAt(rangeOf(2, 1, 5))}}, "");
  EXPECT_THAT(page, HasSubstr("<span class=\"place\">t.cu:2:1</span>"));
  EXPECT_THAT(pageOf({}), HasSubstr("Nothing to report."));
}

} // namespace
} // namespace cudalint
