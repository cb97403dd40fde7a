#include "report/Format.h"

#include "Results.h"
#include "report/Wording.h"

#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>

#include <cmath>

namespace cudalint {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string printed(const LintResult& result, Format format, const OutputOptions& options = optionsWith("")) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printFindings(result, format, options, out);
  return text;
}

/// The text output under the headline.
std::string excerpt(const std::string& source, const Range& range) {
  const std::string text = printed({{findingAt(range)}}, Format::Text, optionsWith(source));
  return text.substr(text.find('\n') + 1);
}

Finding fullFinding() {
  Finding finding = findingAt(rangeOf(2, 7, 14));
  finding.details = {"all in bank 0"};
  finding.help = "pad it:\n\n  float t[33];\n";
  finding.notes = {{{"/elsewhere/main.cu", 21, 3}, "launched here"}};
  return finding;
}

TEST(Text, ShowsSourceDetailsHelpAndNotes) {
  Finding second = findingAt(rangeOf(1, 1, 2));
  second.severity = Severity::Error;
  EXPECT_EQ(printed({{fullFinding(), second}}, Format::Text, optionsWith("{\n  x = tile[i];\n")),
            R"(t.cu:2:7: warning: slow [bank-conflict]
    2 |   x = tile[i];
      |       ^~~~~~~
      = all in bank 0
      = help: pad it:

                float t[33];
/elsewhere/main.cu:21:3: note: launched here

t.cu:1:1: error: slow [bank-conflict]
    1 | {
      | ^
)");
}

TEST(Text, CaretFollowsTabsAndWideCharacters) {
  EXPECT_EQ(excerpt("\ta\tb[i];", rangeOf(1, 4, 8)), "    1 |     a   b[i];\n"
                                                     "      |         ^~~~\n");
  EXPECT_EQ(excerpt("/*漢é*/ 字[i]", rangeOf(1, 11, 17)), "    1 | /*漢é*/ 字[i]\n"
                                                          "      |         ^~~~~\n");
}

TEST(Text, SpellsOutControlCharactersAndStrayBytes) {
  EXPECT_EQ(excerpt("\x1b\xff\xc2\x9b a\xe2\x82", rangeOf(1, 6, 7)),
            "    1 | <U+001B><FF><U+009B> a<E2><82>\n"
            "      |                      ^\n");
  const std::string rightToLeftOverride{'\xe2', '\x80', '\xae'};
  EXPECT_THAT(excerpt(rightToLeftOverride, rangeOf(1, 1, 2)), HasSubstr("<U+202E>"));
}

TEST(Text, NoFieldPassesAControlCharacterOn) {
  const std::string escape = "a\x1b[2J\r\a";
  const Position place{escape, 1, 1};
  const Finding finding{escape, Severity::Error, Range::at(place), escape,
                        escape, {escape},        escape,           {{place, escape}}};
  for (const Format format : {Format::Text, Format::Concise, Format::Json})
    EXPECT_EQ(printed({{finding}}, format).find_first_of("\x1b\r\a"), std::string::npos);
}

TEST(Text, EveryLineEndingGivesTheSameExcerpt) {
  for (const char* source : {"a\nb[i]\n", "a\r\nb[i]\r\n", "a\rb[i]\r", "a\nb[i]"})
    EXPECT_EQ(excerpt(source, rangeOf(2, 1, 5)), "    2 | b[i]\n      | ^~~~\n");
  EXPECT_EQ(excerpt("\uFEFFb[i]", rangeOf(1, 4, 8)), "    1 | b[i]\n      | ^~~~\n");
}

TEST(Text, TrimsALongLineAroundTheRange) {
  const std::string text =
      excerpt(std::string(5000, 'a') + "b[i]" + std::string(5000, 'c'), rangeOf(1, 5001, 5005));
  EXPECT_EQ(text, "    1 | ..." + std::string(35, 'a') + "b[i]" + std::string(101, 'c') + "...\n      | " +
                      std::string(38, ' ') + "^~~~\n");
}

TEST(Text, UnderlinesTheFirstLineOfALongerRange) {
  EXPECT_EQ(excerpt("x = a[i +  \n j];", {{kFile, 1, 5}, 2, 4}), "    1 | x = a[i +\n      |     ^~~~~\n");
}

TEST(Text, SurvivesPositionsThatTheSourceLacks) {
  EXPECT_EQ(excerpt("a\n", rangeOf(7, 1, 2)), "");
  EXPECT_EQ(excerpt("ab\n", rangeOf(1, 40, 3)), "    1 | ab\n      |   ^\n");
  EXPECT_EQ(printed({{findingAt({{kFile}})}}, Format::Text, {}),
            "/project/t.cu: warning: slow [bank-conflict]\n");
}

TEST(Text, ColoursOnlyWhenAsked) {
  OutputOptions options = optionsWith("");
  EXPECT_THAT(printed({{fullFinding()}}, Format::Text, options), Not(HasSubstr("\033")));
  options.color = true;
  EXPECT_THAT(printed({{fullFinding()}}, Format::Text, options), HasSubstr("\033[1;33mwarning:\033[0m"));
}

TEST(Concise, IsOneLineForEachFinding) {
  Finding finding = fullFinding();
  finding.message = "two\nlines";
  EXPECT_EQ(printed({{finding}}, Format::Concise), "t.cu:2:7: warning: two<U+000A>lines [bank-conflict]\n");
  EXPECT_EQ(printed({}, Format::Concise), "");
}

TEST(Paths, AreRelativeOnlyBelowTheWorkingDirectory) {
  EXPECT_EQ(displayPath("/project/a/t.cu", {"/project/"}), "a/t.cu");
  EXPECT_EQ(displayPath("/project2/t.cu", {"/project"}), "/project2/t.cu");
  EXPECT_EQ(displayPath("/t.cu", {"/"}), "t.cu");
}

void expectJson(const LintResult& result, llvm::StringRef expected) {
  const std::string text = printed(result, Format::Json);
  EXPECT_TRUE(llvm::cantFail(llvm::json::parse(text)) == llvm::cantFail(llvm::json::parse(expected))) << text;
}

TEST(Json, HoldsEveryFieldOfAFinding) {
  expectJson({{fullFinding()}}, R"({"version": 1, "kernels": [], "findings": [
    {"check": "bank-conflict", "severity": "warning", "file": "t.cu", "line": 2, "column": 7, "end_line": 2,
     "end_column": 14, "kernel": "k", "message": "slow", "details": ["all in bank 0"],
     "help": "pad it:\n\n  float t[33];\n", "gain": null, "fix": null,
     "notes": [{"file": "/elsewhere/main.cu", "line": 21, "column": 3, "message": "launched here"}]}]})");
}

TEST(Json, HoldsEveryFieldOfAKernel) {
  KernelReport kernel = kernelWith({stridedLoad(MemorySpace::Shared, 4, 128, "t[i]")});
  kernel.resources = {40, 8, 4, 12};
  const KernelReport skipped{"s", {kFile, 9, 1}, 9, KernelStatus::Skipped, "broken"};
  expectJson({.kernels = {kernel, skipped}}, R"({"version": 1, "findings": [], "kernels": [
    {"name": "k", "file": "t.cu", "line": 1, "column": 17, "status": "analyzed", "reason": null, "arch": "sm_80",
     "coverage": {"accesses": 0, "reached": 0, "dead": 0, "sized": 0, "gaps": []},
     "launch": {"position": {"file": "t.cu", "line": 3, "column": 1}, "grid": [4, 1, 1], "block": [256, 1, 1],
                "dynamic_shared_bytes": 0, "assumption": null},
     "static_shared_bytes": 0, "estimate": null,
     "resources": {"registers": 40, "stack_bytes": 8, "spill_store_bytes": 4, "spill_load_bytes": 12},
     "accesses": [{"file": "t.cu", "line": 2, "column": 1, "text": "t[i]", "space": "shared", "op": "load",
                   "bytes": 4, "per_request": 32.0, "ideal": 1.0, "requests_per_warp": 1.0}]},
    {"name": "s", "file": "t.cu", "line": 9, "column": 1, "status": "skipped", "reason": "broken", "arch": null,
     "coverage": {"accesses": 0, "reached": 0, "dead": 0, "sized": 0, "gaps": []},
     "launch": null, "static_shared_bytes": 0, "estimate": null, "resources": null, "accesses": []}]})");
}

TEST(Json, IsValidWhateverTheBytesAndFigures) {
  KernelReport kernel = kernelWith({{.perRequest = 13.0 / 3, .ideal = NAN}, {}});
  kernel.name = kernel.position.file = "a\xff\"\\\x01";
  const std::string text = printed({.kernels = {kernel}}, Format::Json);
  EXPECT_FALSE(llvm::errorToBool(llvm::json::parse(text).takeError()));
  EXPECT_THAT(text, HasSubstr("\"name\": \"a\uFFFD\\\"\\\\\\u0001\""));
  EXPECT_THAT(text, HasSubstr("\"per_request\": 4.3333,"));
  EXPECT_THAT(text, HasSubstr("\"per_request\": null,"));
}

TEST(Figures, KeepAboutThreeDigits) {
  for (const auto& [value, text] : {std::pair(0.0, "0"),
                                    {0.25, "0.25"},
                                    {10, "10"},
                                    {12.54, "12.5"},
                                    {99.99, "100"},
                                    {1048576, "1,048,576"}})
    EXPECT_EQ(report::figure(value), text);
}

} // namespace
} // namespace cudalint
