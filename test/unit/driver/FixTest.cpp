// How fixes are applied and judged, with a stand-in for the analysis of a unit.
#include "ScratchDirectory.h"
#include "driver/Lint.h"
#include "frontend/setup/SourceText.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each line "slow WORD" is a finding whose fix leaves "WORD". "broken" is a compile error, "race" a fault.
LintResult lintWords(const CompileSetup& setup, const UnitOptions&) {
  const std::string text = setup.overlay.contains(setup.file) ? setup.overlay.at(setup.file)
                                                              : llvm::cantFail(readText(setup.file));
  LintResult result{.sourceFiles = {setup.file}};
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const Range range{{setup.file, ++number, 1}, number, 6};
    const Fix fix{"speed up", true, {{range, "", SavedFile(text).sourceHash()}}};
    if (line.starts_with("slow "))
      result.findings.push_back({.check = "bank-conflict", .range = range, .fix = fix});
    if (line == "race") result.findings.push_back({.check = "data-race", .range = range});
    if (line == "broken") ++result.compileErrors;
  }
  return result;
}

class Fixing : public testing::Test {
protected:
  FixResult fix(std::string_view text, const LintHooks& hooks = {lintWords}) const {
    directory.write("k.cu", text);
    return llvm::cantFail(lintAndFix({.paths = {"k.cu"}, .plan = {.cudaPath = "none"}}, false, hooks));
  }

  ScratchDirectory directory;
};

TEST_F(Fixing, WithdrawsOnlyTheFixesThatDoHarm) {
  const FixResult result = fix("slow a\nslow broken\nslow b\nslow race\nslow slow c\n");
  ASSERT_EQ(result.changes.size(), 1U);
  EXPECT_EQ(result.changes.front().after, "a\nslow broken\nb\nslow race\nslow slow c\n");
  EXPECT_EQ(result.fixes, 2U);
  ASSERT_EQ(result.remaining.findings.size(), 3U);
  for (const Finding& finding : result.remaining.findings)
    EXPECT_FALSE(finding.fix);
}

TEST_F(Fixing, LeavesAFileThatChangesWhileItIsLinted) {
  const auto saveMeanwhile = [&](size_t done, size_t) {
    if (done > 0) directory.write("k.cu", "slow b\n");
  };
  const FixResult result = fix("slow a\n", {lintWords, saveMeanwhile});
  EXPECT_THAT(result.changes, IsEmpty());
  EXPECT_THAT(result.remaining.failures, ElementsAre(HasSubstr("'k.cu': it changed")));
}

TEST_F(Fixing, LeavesAFileThatChangesBeforeItIsSaved) {
  const FileChange change = fix("slow a\n").changes.at(0);
  directory.write("k.cu", "slow b\n");
  EXPECT_THAT(llvm::toString(replaceFile(change.path, change.before, change.after)), HasSubstr("it changed"));
  EXPECT_EQ(llvm::cantFail(readText(change.path)), "slow b\n");
  EXPECT_THAT(entriesStartingWith(directory.pathOf("."), ".cudalint"), IsEmpty());
}

} // namespace
} // namespace cudalint
