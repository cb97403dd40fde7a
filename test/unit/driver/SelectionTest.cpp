// Which checks run, and on which files.
#include "ScratchDirectory.h"
#include "driver/CheckSelection.h"
#include "driver/Discovery.h"
#include "driver/GitIgnore.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <sys/stat.h>

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Items = std::vector<std::string>;

constexpr std::array kChecks{
    Check{"data-race", CheckGroup::Correctness},     Check{"warp-mask", CheckGroup::Correctness},
    Check{"bank-conflict", CheckGroup::Performance}, Check{"warp-divergence", CheckGroup::Performance},
    Check{"prefer-constant", CheckGroup::Advice},    Check{"not-analyzed", CheckGroup::Always},
};

/// The selected names, or the error.
std::string selected(const CheckSelection& selection) {
  auto checks = selectChecks(selection, kChecks);
  if (!checks) return llvm::toString(checks.takeError());
  Items names;
  for (const Check* check : *checks)
    names.emplace_back(check->name);
  return llvm::join(names, " ");
}

TEST(CheckSelection, DefaultsToAllButAdvice) {
  EXPECT_EQ(selected({}), "data-race warp-mask bank-conflict warp-divergence not-analyzed");
}

TEST(CheckSelection, TakesNamesGlobsAndGroups) {
  EXPECT_EQ(selected({Items{"bank-conflict", "data-race"}}), "data-race bank-conflict not-analyzed");
  EXPECT_EQ(selected({Items{"cudalint-data-race"}}), "data-race not-analyzed");
  EXPECT_EQ(selected({Items{"warp-*"}}), "warp-mask warp-divergence not-analyzed");
  EXPECT_EQ(selected({Items{"advice"}}), "prefer-constant not-analyzed");
  EXPECT_EQ(selected({Items{"all"}}),
            "data-race warp-mask bank-conflict warp-divergence prefer-constant not-analyzed");
}

TEST(CheckSelection, ExtendsTheDefaultOrTheSelection) {
  EXPECT_EQ(selected({.extendSelect = {"advice"}}), selected({Items{"all"}}));
  EXPECT_EQ(selected({Items{"data-race"}, {"advice"}}), "data-race prefer-constant not-analyzed");
}

TEST(CheckSelection, IgnoringWins) {
  EXPECT_EQ(selected({.ignore = {"warp-*"}}), "data-race bank-conflict not-analyzed");
  EXPECT_EQ(selected({.ignore = {"performance"}}), "data-race warp-mask not-analyzed");
  EXPECT_EQ(selected({Items{"data-race"}, {}, {"correctness"}}), "not-analyzed");
  EXPECT_EQ(selected({Items{"data-race"}, {}, {"data-race"}}), "not-analyzed");
}

TEST(CheckSelection, IgnoringAllLeavesNothing) { EXPECT_EQ(selected({.ignore = {"all"}}), ""); }

TEST(CheckSelection, OnlyIgnoringRemovesAnAlwaysCheck) {
  EXPECT_EQ(selected({Items{"data-race"}, {}, {"not-analyzed"}}), "data-race");
}

TEST(CheckSelection, AnUnknownNameGetsTheNearest) {
  EXPECT_EQ(selected({Items{"bank-conflicts"}}),
            "unknown check 'bank-conflicts'; did you mean 'bank-conflict'?");
  EXPECT_THAT(selected({.ignore = {"DATA_RACE"}}), HasSubstr("did you mean 'data-race'?"));
  EXPECT_THAT(selected({.extendSelect = {"divergence"}}), HasSubstr("did you mean 'warp-divergence'?"));
  EXPECT_THAT(selected({Items{"perf"}}), HasSubstr("did you mean 'performance'?"));
  EXPECT_EQ(selected({Items{"zzzzzz"}}), "unknown check 'zzzzzz'; --list-checks shows them all");
}

TEST(CheckSelection, AGlobMustMatchSomething) {
  EXPECT_THAT(selected({Items{"wrap-*"}}), HasSubstr("no check matches 'wrap-*'"));
  EXPECT_THAT(selected({Items{"warp-["}}), HasSubstr("no check matches 'warp-['"));
}

/// A path that ends with a slash is a directory.
bool ignores(llvm::StringRef rules, llvm::StringRef path) {
  GitIgnore gitIgnore;
  gitIgnore.add("/r", rules);
  const bool isDirectory = path.consume_back("/");
  return gitIgnore.ignores("/r/" + path.str(), isDirectory);
}

TEST(GitIgnore, ANameMatchesAtAnyDepthUnlessASlashAnchorsIt) {
  EXPECT_TRUE(ignores("*.gen.cu", "a/b/k.gen.cu"));
  EXPECT_TRUE(ignores("/k.cu", "k.cu"));
  EXPECT_FALSE(ignores("/k.cu", "a/k.cu"));
  EXPECT_TRUE(ignores("a/*.cu", "a/k.cu"));
  EXPECT_FALSE(ignores("a/*.cu", "a/b/k.cu"));
  EXPECT_FALSE(ignores("a/*.cu", "b/a/k.cu"));
}

TEST(GitIgnore, ATrailingSlashMatchesDirectoriesAlone) {
  EXPECT_TRUE(ignores("out*/", "a/output/"));
  EXPECT_FALSE(ignores("out*/", "a/output.cu"));
}

TEST(GitIgnore, TwoStarsSpanDirectories) {
  EXPECT_TRUE(ignores("a/**/k.cu", "a/k.cu"));
  EXPECT_TRUE(ignores("a/**/k.cu", "a/b/c/k.cu"));
  EXPECT_TRUE(ignores("**/b/k.cu", "a/b/k.cu"));
  EXPECT_TRUE(ignores("a/**", "a/b/k.cu"));
  EXPECT_FALSE(ignores("a/**", "a/"));
}

TEST(GitIgnore, TheLastMatchingRuleDecides) {
  EXPECT_FALSE(ignores("*.cu\n!k.cu", "k.cu"));
  EXPECT_TRUE(ignores("!k.cu\n*.cu", "k.cu"));
}

TEST(GitIgnore, ReadsCommentsEscapesClassesAndWindowsFiles) {
  EXPECT_FALSE(ignores("#k.cu\n\n/\n!", "#k.cu"));
  EXPECT_TRUE(ignores("\\#k.cu", "#k.cu"));
  EXPECT_TRUE(ignores("a\\  ", "a /"));
  EXPECT_TRUE(ignores("k[!0-4].cu", "k7.cu"));
  EXPECT_TRUE(ignores("\xEF\xBB\xBFk.cu  \r\nother\r\n", "k.cu"));
}

class Discovery : public testing::Test {
protected:
  void create(const Items& names) {
    for (const std::string& name : names)
      scratch.write(name);
  }

  Items find(const Items& paths) {
    DiscoveredFiles found = discoverFiles(paths);
    failures = found.failures;
    for (std::string& file : found.files)
      file = shortPath(file);
    return found.files;
  }

  ScratchDirectory scratch;
  Items failures;
};

TEST_F(Discovery, SearchesForCudaFilesButTakesAnyNamedFile) {
  create({"z.cu", "a/k.cuh", "a/op.cu.cc", "a/main.cpp", "folder.cu/K.CU"});
  EXPECT_THAT(find({"."}), ElementsAre("a/k.cuh", "a/op.cu.cc", "folder.cu/K.CU", "z.cu"));
  EXPECT_THAT(find({"a/main.cpp"}), ElementsAre("a/main.cpp"));
}

TEST_F(Discovery, SkipsHiddenAndGeneratedFolders) {
  create({"k.cu", "._k.cu", ".old/k.cu", "CMakeFiles/id.cu", "out/CMakeCache.txt", "out/_deps/k.cu",
          "env/pyvenv.cfg", "env/torch/k.cuh", "own/CMakeCache.txt", "own/CMakeLists.txt", "own/k.cu"});
  EXPECT_THAT(find({"."}), ElementsAre("k.cu", "own/k.cu"));
  EXPECT_THAT(find({".old", "out"}), ElementsAre(".old/k.cu", "out/_deps/k.cu"));
}

TEST_F(Discovery, HonoursIgnoreFilesAboveAndBelow) {
  scratch.write(".gitignore", "*.gen.cu\nvendor/\n");
  scratch.write(".git/info/exclude", "mine.cu\n");
  scratch.write("src/keep/.gitignore", "!*.gen.cu\n");
  create({"src/k.cu", "src/k.gen.cu", "src/mine.cu", "src/vendor/k.cu", "src/keep/k.gen.cu"});
  EXPECT_THAT(find({"src"}), ElementsAre("src/k.cu", "src/keep/k.gen.cu"));
  EXPECT_THAT(find({"src/k.gen.cu", "src/vendor"}), ElementsAre("src/k.gen.cu", "src/vendor/k.cu"));
}

TEST_F(Discovery, ANestedRepositoryHasItsOwnRules) {
  scratch.write(".gitignore", "*.cu\n");
  create({"k.cu", "module/.git", "module/k.cu"});
  EXPECT_THAT(find({"."}), ElementsAre("module/k.cu"));
}

TEST_F(Discovery, SurvivesLoopsAndListsALinkedFileOnce) {
  create({"src/k.cu"});
  std::filesystem::create_directory_symlink("..", "src/up");
  std::filesystem::create_symlink("src/k.cu", "alias.cu");
  EXPECT_THAT(find({".", "./src/../src/k.cu"}), ElementsAre("src/k.cu"));
  EXPECT_THAT(failures, IsEmpty());
}

TEST_F(Discovery, DotsAfterALinkLeadWhereTheSystemSays) {
  create({"deep/er/x", "deep/k.cu", "k.cu"});
  std::filesystem::create_directory_symlink("deep/er", "link");
  EXPECT_THAT(find({"link/../k.cu"}), ElementsAre("deep/k.cu"));
}

TEST_F(Discovery, NamesWhatItCannotReadAndKeepsTheRest) {
  create({"k.cu"});
  std::filesystem::create_symlink("gone", "dangling.cu");
  ASSERT_EQ(mkfifo("pipe.cu", S_IRWXU), 0);
  EXPECT_THAT(find({".", "missing.cu"}), ElementsAre("k.cu"));
  EXPECT_THAT(failures, ElementsAre("cannot read 'dangling.cu': No such file or directory",
                                    "cannot read 'missing.cu': No such file or directory",
                                    HasSubstr("cannot read 'pipe.cu': not a regular file")));
}

} // namespace
} // namespace cudalint
