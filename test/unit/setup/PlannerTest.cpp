#include "ScratchProject.h"

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kKernel = "__global__ void k(float* p) { *p = 0; }\n";
const std::string kMain = "int main() { k<<<1, 1>>>(0); }\n";

std::string including(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names)
    text += "#include " + (name[0] == '<' ? name : '"' + name + '"') + "\n";
  return text;
}

using HeaderSearchTest = ScratchProject;

TEST_F(HeaderSearchTest, FindsHeadersBySuffixAndTransitively) {
  write("samples/x/a.cu", including({"<helper.h>", "beside.h", "<missing.h>", "<vector>"}));
  write("samples/x/beside.h");
  write("Common/helper.h", including({"lib/deep.h"}));
  write("third_party/lib/include/lib/deep.h");
  write("other/deep.h");
  EXPECT_EQ(flagsOf("samples/x/a.cu"), "-I$/Common -I$/third_party/lib/include");
}

TEST_F(HeaderSearchTest, TheNearestWins) {
  write("p/src/a.cu", including({"config.h"}));
  for (const char* name :
       {"config.h", "q/config.h", "p/tests/config.h", "p/doc/config.h", "p/include/config.h"})
    write(name);
  EXPECT_EQ(flagsOf("p/src/a.cu"), "-I$/p/include");
}

TEST_F(HeaderSearchTest, ACommonDirectoryBeatsACousinsCopy) {
  write("samples/basic/one/a.cu", including({"helper.h"}));
  write("samples/advanced/two/helper.h");
  write("Common/helper.h");
  EXPECT_EQ(flagsOf("samples/basic/one/a.cu"), "-I$/Common");
}

TEST_F(HeaderSearchTest, AWrapperDoesNotIncludeItself) {
  write("a.cu", including({"vendors/acme.h"}));
  write("vendors/acme.h", including({"<acme.h>"}));
  EXPECT_EQ(flagsOf("a.cu"), "");
}

TEST_F(HeaderSearchTest, OneDirectoryDoesNotHideTheNearerHeaderOfAnother) {
  write("p/src/a.cu", including({"far.h", "config.h"}));
  for (const char* name : {"q/far.h", "q/config.h", "p/include/config.h"})
    write(name);
  EXPECT_EQ(flagsOf("p/src/a.cu"), "-I$/p/include -I$/q");
}

TEST_F(HeaderSearchTest, StandardHeadersAreNeverHidden) {
  write("src/a.cu", including({"math.h", "<cuda_runtime.h>", "<string.h>"}));
  for (const char* name : {"math.h", "cuda_runtime.h", "string.h", "own.h"})
    write(std::string("util/") + name);
  EXPECT_EQ(flagsOf("src/a.cu"), "");
  write("src/a.cu", including({"<own.h>"}));
  EXPECT_EQ(flagsOf("src/a.cu"), "-idirafter$/util --no-system-header-prefix=own.h");
}

TEST_F(HeaderSearchTest, AQuotedNameThatIsMerelyInstalledMeansTheProjects) {
  if (!llvm::sys::fs::exists("/usr/include/error.h")) GTEST_SKIP() << "needs glibc's error.h";
  write("src/a.cu", including({"error.h"}));
  write("include/error.h");
  EXPECT_EQ(flagsOf("src/a.cu"), "-iquote$/include");
}

TEST_F(HeaderSearchTest, GivenDirectoriesComeFirst) {
  write("src/a.cu", including({"x.h", "y.h"}));
  for (const char* name : {"far/away/x.h", "src/inc/x.h", "src/inc/y.h"})
    write(name);
  options.flags = {"-I", root + "/far/away"};
  EXPECT_EQ(flagsOf("src/a.cu"), "-I$/far/away -I$/src/inc");
}

TEST_F(HeaderSearchTest, FollowsNamesThatClimb) {
  write("book/ch1/more/a.cu", including({"../common/book.h"}));
  write("book/common/book.h");
  EXPECT_EQ(flagsOf("book/ch1/more/a.cu"), "-I$/book/ch1");
}

TEST_F(HeaderSearchTest, IgnoresIncludesThatAreOff) {
  write("a.cu", "// #include <w.h>\n#if 0\n#include <w.h>\n#endif\n"
                "#if defined(_WIN32) || defined(_WIN64)\n#include <w.h>\n#else\n#include <l.h>\n#endif\n");
  write("w/w.h");
  write("l/l.h");
  EXPECT_EQ(flagsOf("a.cu"), "-I$/l");
}

TEST_F(HeaderSearchTest, StaysInTheRepositoryAndOutOfEnvironments) {
  write("inner/.git/HEAD");
  write("inner/a.cu", including({"x.h"}));
  for (const char* name :
       {"include/x.h", "inner/venv/pyvenv.cfg", "inner/venv/include/x.h", "inner/.cache/x.h"})
    write(name);
  EXPECT_EQ(flagsOf("inner/a.cu"), "");
  write("sub/.git", "gitdir: ../.git/modules/sub");
  write("sub/a.cu", including({"x.h"}));
  EXPECT_EQ(flagsOf("sub/a.cu"), "-I$/include");
}

TEST_F(HeaderSearchTest, FindsTheRootOfAnArchive) {
  ASSERT_FALSE(llvm::sys::fs::remove_directories(root + "/.git"));
  write("p/CMakeLists.txt");
  write("p/a/b/c/a.cu", including({"x.h", "y.h"}));
  write("p/util/x.h");
  write("unrelated/y.h");
  EXPECT_EQ(flagsOf("p/a/b/c/a.cu"), "-I$/p/util");
}

class PlannerTest : public ScratchProject {
protected:
  /// Each as "main: covered covered", with the main file in parentheses if only the covered are reported on.
  std::vector<std::string> describe(const std::vector<PlannedUnit>& units) const {
    std::vector<std::string> lines;
    for (const PlannedUnit& unit : units) {
      const std::string main = unit.isIncluderOnly ? "(" + unit.setup.file + ")" : unit.setup.file;
      lines.push_back(shorten(main + ": " + llvm::join(unit.covers, " ")));
    }
    return lines;
  }
  std::vector<std::string> unitsFor(const std::vector<std::string>& names) const {
    return describe(plan(names).units);
  }
};

TEST_F(PlannerTest, IncludedFilesNeedNoUnit) {
  write("main.cu", including({"k.cuh", "fragment.cu"}) + kMain);
  write("k.cuh", kKernel);
  write("fragment.cu", kKernel);
  write("umbrella.cuh", including({"orphan.cuh"}));
  write("orphan.cuh", kKernel);
  EXPECT_THAT(unitsFor({"fragment.cu", "k.cuh", "main.cu", "orphan.cuh", "umbrella.cuh", "./main.cu"}),
              ElementsAre("$/main.cu: $/fragment.cu $/k.cuh $/main.cu",
                          "$/umbrella.cuh: $/orphan.cuh $/umbrella.cuh"));
}

TEST_F(PlannerTest, AFileNamedAloneIsLintedThroughItsIncluder) {
  write("src/a_user.cu", including({"k.cuh"}));
  write("src/launcher.cu", including({"k.cuh", "parts/fragment.cu"}) + kMain);
  write("include/k.cuh", kKernel);
  write("src/parts/fragment.cu", kKernel);
  EXPECT_THAT(unitsFor({"include/k.cuh"}), ElementsAre("($/src/launcher.cu): $/include/k.cuh"));
  EXPECT_THAT(unitsFor({"src/parts/fragment.cu"}),
              ElementsAre("($/src/launcher.cu): $/src/parts/fragment.cu"));
}

TEST_F(PlannerTest, TheHeaderOfAFragmentIsLintedThroughTheWhole) {
  write("k.cuh", kKernel);
  write("k.cu", including({"k.cuh"}));
  write("main.cu", including({"k.cu"}) + kMain);
  EXPECT_THAT(unitsFor({"k.cuh"}), ElementsAre("($/main.cu): $/k.cuh"));
}

TEST_F(PlannerTest, AProgramKeepsItsUnitThoughItIsIncluded) {
  write("train.cu", kKernel + "#ifndef TESTING\n" + kMain + "#endif\n");
  write("test.cu", "#define TESTING\n" + including({"train.cu"}) + kMain);
  EXPECT_THAT(unitsFor({"test.cu", "train.cu"}),
              ElementsAre("$/test.cu: $/test.cu $/train.cu", "$/train.cu: $/train.cu"));
}

TEST_F(PlannerTest, FilesThatIncludeEachOtherAreLinted) {
  write("a.cuh", including({"b.cuh"}));
  write("b.cuh", including({"a.cuh"}));
  EXPECT_THAT(unitsFor({"a.cuh", "b.cuh"}), ElementsAre("$/a.cuh: $/a.cuh $/b.cuh"));
}

TEST_F(PlannerTest, AHeaderThatAnIfMayHideHasAFallback) {
  write("main.cu",
        including({"<vector>", "types.cuh"}) + "#ifdef FAST\n" + including({"k.cuh"}) + "#endif\n" + kMain);
  write("types.cuh", "__global__ void declared();");
  write("k.cuh", kKernel);
  const Plan planned = plan({"main.cu", "k.cuh", "types.cuh"});
  ASSERT_THAT(describe(planned.fallbacks), ElementsAre("($/k.cuh): $/k.cuh"));
  EXPECT_EQ(flagsOf(planned.fallbacks[0].setup), "-includevector -include$/types.cuh");
}

TEST_F(PlannerTest, AHiddenHeaderMayDefineKernelsThroughAMacro) {
  write("main.cu", "#define KERNEL __global__ void\n#if FAST\n" + including({"k.cuh"}) + "#endif\n" + kMain);
  write("k.cuh", "KERNEL k() {}");
  EXPECT_THAT(describe(plan({"main.cu", "k.cuh"}).fallbacks), ElementsAre("($/k.cuh): $/k.cuh"));
}

TEST_F(PlannerTest, ASureIncluderBeatsANearOne) {
  write("lib/k.cuh", kKernel);
  write("lib/maybe.cu", "#if FAST\n" + including({"k.cuh"}) + "#endif\n");
  write("lib/all.h", "#ifndef ALL_H\n#define ALL_H\n" + including({"k.cuh"}) + "#endif\n");
  write("app/sure.cu", including({"lib/all.h"}));
  EXPECT_THAT(unitsFor({"lib/k.cuh"}), ElementsAre("($/app/sure.cu): $/lib/k.cuh"));
}

TEST_F(PlannerTest, UnsavedContentsAreWhatIsParsed) {
  write("main.cu", including({"types.h", "k.cuh"}) + kMain);
  write("types.h");
  write("k.cuh", kKernel);
  const auto planWith = [&](const std::string& text) {
    return llvm::cantFail(planUnits({InputFile{root + "/k.cuh", text}}, options));
  };
  EXPECT_THAT(describe(planWith(kKernel).units), ElementsAre("($/main.cu): $/k.cuh"));
  const Plan edited = planWith("// edited\n");
  ASSERT_THAT(describe(edited.units), ElementsAre("($/k.cuh): $/k.cuh"));
  EXPECT_EQ(edited.units[0].setup.contents, "// edited\n");
  EXPECT_EQ(flagsOf(edited.units[0].setup), "-include$/types.h");
  EXPECT_THAT(edited.fallbacks, IsEmpty());
}

TEST_F(PlannerTest, AnUnreadableInputFailsAlone) {
  write("a.cu");
  const Plan planned = plan({"a.cu", "gone.cu"});
  EXPECT_THAT(describe(planned.units), ElementsAre("$/a.cu: $/a.cu"));
  EXPECT_THAT(planned.failures, ElementsAre(HasSubstr("gone.cu: cannot be read")));
}

} // namespace
} // namespace cudalint
