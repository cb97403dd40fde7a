// Whole runs, with a stand-in for the analysis of a unit.
#include "driver/Lint.h"

#include "ScratchDirectory.h"
#include "driver/Workers.h"

#include <gmock/gmock.h>

#include <csignal>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

/// What each task returned, or how it died.
Names answersOf(size_t count, unsigned jobs, llvm::function_ref<std::string(size_t)> work) {
  Names answers(count);
  runInWorkers(count, jobs, work, [&](size_t task, llvm::Expected<std::string> answer) {
    answers[task] = answer ? *answer : llvm::toString(answer.takeError());
  });
  return answers;
}

TEST(Workers, CarryAnswersLargerThanAPipe) {
  const auto answer = [](size_t task) { return std::string(size_t{1} << 20, static_cast<char>('a' + task)); };
  EXPECT_TRUE(answersOf(3, 2, answer) == (Names{answer(0), answer(1), answer(2)}));
}

TEST(Workers, TellHowEachOneDied) {
  const Names answers = answersOf(4, 1, [](size_t task) {
    if (task == 0) std::abort();
    if (task == 1) _exit(3);
    if (task == 2) std::raise(SIGKILL);
    return "fine";
  });
  EXPECT_THAT(answers, ElementsAre("the worker crashed (Aborted)", "the worker exited with status 3",
                                   HasSubstr("lack of memory"), "fine"));
}

TEST(Workers, HaveALargeStack) {
  const auto useStack = [](size_t) {
    std::array<char, 32 << 20> frame;
    frame.fill('x');
    return std::string(1, frame.front());
  };
  EXPECT_THAT(answersOf(1, 1, useStack), ElementsAre("x"));
}

TEST(Workers, RunAtTheSameTime) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Names answers = answersOf(2, 2, [&](size_t task) {
    if (task == 1) return write(ends[1], "!", 1) == 1 ? "called" : "mute";
    pollfd call{.fd = ends[0], .events = POLLIN};
    return poll(&call, 1, /*timeout=*/30'000) == 1 ? "heard" : "alone";
  });
  EXPECT_THAT(answers, ElementsAre("heard", "called"));
}

TEST(Workers, DoNotOutliveAnInterruptedParent) {
  // The pipe hangs up once every process that inherited it is gone.
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t parent = fork();
  ASSERT_GE(parent, 0);
  if (parent == 0) {
    std::signal(SIGINT, SIG_DFL);
    answersOf(1, 1, [](size_t) {
      kill(getppid(), SIGINT);
      sleep(60);
      return "";
    });
    _exit(0);
  }
  close(ends[1]);
  pollfd hangUp{.fd = ends[0], .events = POLLIN};
  EXPECT_EQ(poll(&hangUp, 1, /*timeout=*/30'000), 1);
  int status = 0;
  waitpid(parent, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status));
}

std::string stemOf(const std::string& file) { return std::filesystem::path(file).stem(); }

/// Reports one kernel, named after the file.
LintResult oneKernel(const CompileSetup& setup, const UnitOptions& /*options*/) {
  return {.kernels = {{.name = stemOf(setup.file), .position = {setup.file, 1, 1}}}};
}

Names kernelsOf(const LintResult& result) {
  Names names;
  for (const KernelReport& kernel : result.kernels)
    names.push_back(kernel.name);
  return names;
}

class Lint : public testing::Test {
protected:
  void create(const Names& files) {
    for (const std::string& file : files)
      scratch.write(file, "__global__ void " + stemOf(file) + "() {}\n");
  }

  LintResult run(const LintHooks& hooks = {oneKernel}) { return llvm::cantFail(lint(request, hooks)); }

  ScratchDirectory scratch;
  LintRequest request{.plan = {.cudaPath = "none"}};
};

TEST_F(Lint, DefaultsToTheWorkingDirectory) {
  EXPECT_THAT(run().remarks, ElementsAre("found no CUDA files"));
  create({"b.cu", "a/a.cu"});
  EXPECT_THAT(kernelsOf(run()), ElementsAre("a", "b"));
}

TEST_F(Lint, ACrashOrAMissingFileCostsThatFileAlone) {
  create({"a.cu", "bad.cu", "c.cu"});
  request.paths = {".", "gone.cu"};
  const LintResult result = run({[](const CompileSetup& setup, const UnitOptions& options) {
    if (stemOf(setup.file) == "bad") std::raise(SIGSEGV);
    return oneKernel(setup, options);
  }});
  EXPECT_THAT(kernelsOf(result), ElementsAre("a", "c"));
  EXPECT_THAT(result.failures, ElementsAre(HasSubstr("cannot read 'gone.cu'"),
                                           "cannot lint 'bad.cu': the worker crashed (Segmentation fault)"));
}

TEST_F(Lint, TheFirstFileSpeaksForASharedHeaderEvenIfItEndsLast) {
  create({"a.cu", "b.cu", "c.cu"});
  const LintHooks hooks{[](const CompileSetup& setup, const UnitOptions&) {
    if (stemOf(setup.file) == "a") usleep(50'000);
    return LintResult{.findings = {{.range = Range::at({"/k.cuh", 1, 1}), .message = stemOf(setup.file)}},
                      .remarks = {stemOf(setup.file)}};
  }};
  request.jobs = 3;
  const LintResult parallel = run(hooks);
  EXPECT_THAT(parallel.findings, ElementsAre(testing::Field(&Finding::message, "a")));
  request.jobs = 1;
  EXPECT_EQ(run(hooks), parallel);
}

TEST_F(Lint, ShardsSplitTheFilesAndStayPutWhenOneIsAdded) {
  const Names all{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
  for (const std::string& name : all)
    create({name + ".cu"});
  Names joined;
  for (const unsigned index : {1, 2, 3}) {
    request.shard = {index, 3};
    const Names slice = kernelsOf(run());
    EXPECT_LT(slice.size(), all.size());
    joined.insert(joined.end(), slice.begin(), slice.end());

    create({"_first.cu"});
    EXPECT_THAT(kernelsOf(run()), testing::IsSupersetOf(slice));
    std::filesystem::remove("_first.cu");
  }
  EXPECT_THAT(joined, testing::UnorderedElementsAreArray(all));
}

TEST_F(Lint, ABufferTakesThePlaceOfItsFile) {
  create({"a.cu"});
  request.paths = {"."};
  request.buffers = {{"./a.cu", "unsaved\r\n"}};
  const LintResult result = run({[](const CompileSetup& setup, const UnitOptions&) {
    return LintResult{.remarks = {setup.contents.value_or("from the disk")}};
  }});
  EXPECT_THAT(result.remarks, ElementsAre(testing::StartsWith("unsaved")));
  EXPECT_EQ(outputOptionsFor(request).readSource(scratch.pathOf("a.cu")), "unsaved\n");
}

TEST_F(Lint, HandsTheOptionsToTheUnit) {
  create({"a.cu"});
  request.block = Dim3{32, 8};
  request.grid = Dim3{7};
  request.plan.architecture = Architecture{90};
  const LintResult result = run({[](const CompileSetup& setup, const UnitOptions& options) {
    return LintResult{.remarks = {options.launches.back().block->str(), options.launches.back().grid->str(),
                                  std::to_string(setup.architecture.number)}};
  }});
  EXPECT_THAT(result.remarks, ElementsAre("(32,8,1)", "(7,1,1)", "90"));
}

TEST_F(Lint, CountsTheFilesAsTheyAreDone) {
  create({"a.cu", "b.cu"});
  Names told;
  run({oneKernel, [&](size_t done, size_t total) {
         told.push_back(std::to_string(done) + "/" + std::to_string(total));
       }});
  EXPECT_THAT(told, ElementsAre("0/2", "1/2", "2/2"));
}

TEST_F(Lint, ResourcesWithoutAToolkitAreARemark) {
  create({"a.cu"});
  request.resources = true;
  const LintResult result = run();
  EXPECT_THAT(kernelsOf(result), ElementsAre("a"));
  EXPECT_THAT(result.remarks, ElementsAre(HasSubstr("no registers or spills")));
  EXPECT_THAT(result.failures, IsEmpty());
}

class LintHeader : public Lint {
protected:
  LintHeader() {
    create({"k.cuh"});
    scratch.write("main.cu", "#include \"k.cuh\"\n__global__ void own() {}\n");
  }

  /// As if the includer saw the header's kernel, which it calls `included`.
  const LintHooks seeingTheHeader{[this](const CompileSetup& setup, const UnitOptions& options) {
    LintResult result = oneKernel(setup, options);
    if (stemOf(setup.file) == "main")
      result.kernels.push_back({.name = "included", .position = {scratch.pathOf("k.cuh"), 1, 1}});
    return result;
  }};
};

TEST_F(LintHeader, IsNotLintedAgainAfterItsIncluder) {
  EXPECT_THAT(kernelsOf(run(seeingTheHeader)), ElementsAre("included", "main"));
}

TEST_F(LintHeader, AloneReportsNothingOfItsIncluder) {
  request.paths = {"k.cuh"};
  EXPECT_THAT(kernelsOf(run(seeingTheHeader)), ElementsAre("included"));
}

TEST_F(LintHeader, IsLintedByItselfIfItsIncluderMetNoKernelInIt) {
  EXPECT_THAT(kernelsOf(run()), ElementsAre("k", "main"));
}

} // namespace
} // namespace cudalint
