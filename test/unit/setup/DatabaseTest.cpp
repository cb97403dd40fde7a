#include "ScratchProject.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DatabaseTest : public ScratchProject {
protected:
  /// Each entry is a file and its command, which runs in $/build.
  void writeDatabase(const std::vector<std::pair<std::string, std::string>>& entries,
                     const std::string& place = "build") {
    llvm::json::Array array;
    for (const auto& [file, command] : entries) {
      write(file);
      array.push_back(
          llvm::json::Object{{"directory", "$/build"}, {"file", "../" + file}, {"command", command}});
    }
    write(place + "/compile_commands.json",
          llvm::formatv("{0:2}", llvm::json::Value(std::move(array))).str());
  }

  CompileSetup setupFor(const std::string& command) {
    writeDatabase({{"a.cu", command + " -c ../a.cu"}});
    return setupOf("a.cu");
  }
  std::string translate(const std::string& command) { return flagsOf(setupFor(command)); }

  std::string errorIn(llvm::StringRef text) {
    write("db.json", text);
    options.database = root + "/db.json";
    return refusal();
  }
};

TEST_F(DatabaseTest, KeepsWhatBearsOnMeaningInOrder) {
  EXPECT_EQ(translate("nvcc -DA -UA -D A=2 -I../x -I y -isystem=/s -isystem /t -std=c++20 -O3 -o a.o"),
            "-DA -UA -DA=2 -I$/x -I$/build/y -isystem/s -isystem/t -std=c++20");
  write("pre.h");
  EXPECT_EQ(translate("nvcc --define-macro A --undefine-macro=B --include-path /x --system-include=/s "
                      "--pre-include ../pre.h -include cstdint --std c++17"),
            "-DA -UB -I/x -isystem/s -include$/pre.h -includecstdint -std=c++17");
}

TEST_F(DatabaseTest, OnlyNvccSplitsAtCommas) {
  EXPECT_EQ(translate(R"(nvcc -I/a,/b -DA=1,B=2 '-DC=1\,2' -DD=\"x,y\")"),
            R"(-DA=1 -DB=2 -DC=1,2 -DD="x,y" -I/a -I/b)");
  EXPECT_EQ(translate("clang++ -DA=1,B=2"), "-DA=1,B=2");
}

TEST_F(DatabaseTest, DropsEverythingElse) {
  EXPECT_EQ(
      translate(
          "nvcc -Xptxas -v -Xcudafe -DX -Werror all-warnings --threads 4 -ccbin g++ -x cu -MD -MF -Dx "
          "--default-stream per-thread -Werror -DKEPT -DNDEBUG -D NDEBUG=1 -D__CUDA_ARCH__=520 -std=c11"),
      "-DKEPT");
  EXPECT_EQ(
      translate(
          "clang++ -fplugin=e.so -fpass-plugin=e.so -Xclang -load -Xclang e.so --config=e.cfg "
          "-Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h -Xarch_host -DH -I/usr/include"),
      "-includep.h");
}

TEST_F(DatabaseTest, UnwrapsHostCompilerFlags) {
  EXPECT_EQ(
      translate(
          R"(nvcc -Xcompiler=-fPIC,-DA -Xcompiler "-DB -I/x" --compiler-options "'-DC'" -Xcompiler -include,p.h)"),
      "-DA -DB -DC -I/x -includep.h");
}

TEST_F(DatabaseTest, TakesTheNewestArchitecture) {
  EXPECT_EQ(setupFor("nvcc -arch=sm_70").architecture.number, 70U);
  EXPECT_EQ(setupFor("nvcc -gencode arch=compute_90a,code=sm_90a -gencode=arch=compute_75,code=sm_75")
                .architecture.number,
            90U);
  EXPECT_EQ(setupFor("nvcc \"--generate-code=arch=compute_75,code=[compute_75,lto_86]\"").architecture.number,
            75U);
  EXPECT_EQ(setupFor("clang++ --cuda-gpu-arch=sm_89 --offload-arch=sm_120").architecture.number, 120U);
  EXPECT_EQ(setupFor("nvcc -arch=native -Xptxas -arch=sm_50").architecture.number, 80U);
  options.architecture = Architecture{61};
  EXPECT_EQ(setupFor("nvcc -arch=sm_70").architecture.number, 61U);
}

TEST_F(DatabaseTest, TellsWhatIsCompiledFromWhatItRunsOn) {
  const CompileSetup split = setupFor("nvcc -arch=compute_75 -code=sm_90,sm_86");
  EXPECT_EQ(split.architecture.str(), "sm_75");
  EXPECT_THAT(split.targets.gpus, ElementsAre(86, 90));
  EXPECT_EQ(setupFor("nvcc -arch=sm_100 -arch=sm_90a").architecture.str(), "sm_90a");
  EXPECT_TRUE(setupFor("nvcc -arch=all-major").targets.architectures.empty());
}

TEST_F(DatabaseTest, ReadsTheFlagsInNvccsVariables) {
  EXPECT_EQ(translate("env NVCC_APPEND_FLAGS='-DC -DD' NVCC_PREPEND_FLAGS=-DA nvcc -DB"), "-DA -DB -DC -DD");
}

TEST_F(DatabaseTest, AnApostropheInANameIsNoQuote) {
  EXPECT_EQ(translate("nvcc -I/o'brien/a -DA -I'/b c' -I/o'brien/d -DB=' -DC"),
            "-DA -DB=' -DC -I/o'brien/a -I/b c -I/o'brien/d");
}

TEST_F(DatabaseTest, KokkossWrapperCompilesCxxAsCuda) {
  writeDatabase({{"a.cpp", "/k/bin/nvcc_wrapper -DA=1,B"},
                 {"b.cpp", "kokkos_launch_compiler /k/bin/nvcc_wrapper g++ g++"},
                 {"c.cpp", "nvcc_wrapper --host-only"}});
  EXPECT_EQ(shorten(llvm::join(llvm::cantFail(cudaFilesInDatabase(root + "/build")), " ")),
            "$/a.cpp $/b.cpp");
  EXPECT_EQ(flagsOf("a.cpp"), "-DA=1,B");
}

TEST_F(DatabaseTest, FindsTheCompilerAmongOtherCommands) {
  writeDatabase(
      {{"a.cu", "cd sub && A=1 ccache /x/nvcc -M -DNO ../a.cu&&sccache nvcc -Ia,b -c ../a.cu; echo -DNO"}});
  EXPECT_EQ(flagsOf("a.cu"), "-I$/build/sub/a -I$/build/sub/b");
}

TEST_F(DatabaseTest, ReadsOptionsFiles) {
  write("build/a.rsp", "-I\"$/my dir\"\r\n@b.rsp");
  write("build/b.rsp", "-DB --options-file a.rsp");
  EXPECT_EQ(translate("nvcc --options-file a.rsp -optf gone.rsp -DC"), "-DB -DC -I$/my dir");
  EXPECT_THAT(plan({"a.cu"}).remarks, ElementsAre(HasSubstr("gone.rsp: cannot be read")));
}

TEST_F(DatabaseTest, ReadsPyTorchAndBazel) {
  EXPECT_EQ(translate("nvcc --generate-dependencies-with-compile --dependency-output a.d "
                      "-I/v/site-packages/torch/include "
                      R"(--compiler-options ''"'"'-fPIC'"'"'' '-DABI="_gcc"' -DTORCH_EXTENSION_NAME=ext)"),
            R"(-DABI="_gcc" -DTORCH_EXTENSION_NAME=ext -isystem/v/site-packages/torch/include)");
  EXPECT_EQ(translate("crosstool_wrapper_driver_is_not_gcc -x cuda -iquote . -isystem external/e "
                      "-nvcc_options=relaxed-constexpr '-D__DATE__=\"redacted\"'"),
            "-iquote$/build -isystem$/build/external/e");
}

TEST_F(DatabaseTest, PrefersNvccToTheProgramsThatItStarts) {
  write("a.cu");
  write("compile_commands.json", "\xef\xbb\xbf"
                                 R"([
    {"directory": ".", "file": "a.cu", "arguments": ["gcc", "-E", "-DINNER", "a.cu"]},
    {"directory": ".", "file": "a.cu", "arguments": ["nvcc", "-DS=a b", "a.cu"], "output": "a.o", "other": 1}])");
  EXPECT_THAT(setupOf("a.cu").flags, ElementsAre("-DS=a b"));
}

TEST_F(DatabaseTest, UserFlagsComeLastInEitherSpelling) {
  options.flags = {"-DA=1,B=2", "-DSHAPE=1,2", "-DT=int,float", "-Iinc", "-arch", "sm_90"};
  const CompileSetup setup = setupFor("nvcc -DA=0 -arch=sm_100");
  EXPECT_THAT(setup.flags, ElementsAre("-DA=0", "-DA=1", "-DB=2", "-DSHAPE=1,2", "-DT=int,float",
                                       "-I" + absolutePath("inc")));
  EXPECT_EQ(setup.architecture.number, 90U);
}

TEST_F(DatabaseTest, PrefersTheDatabaseThatHasTheFile) {
  writeDatabase({{"src/b.cpp", "g++ -DCPU"}}, "build");
  writeDatabase({{"src/a.cu", "nvcc -DGPU"}}, "build-gpu/release");
  EXPECT_EQ(flagsOf("src/a.cu"), "-DGPU");
  options.database = root + "/build";
  EXPECT_EQ(flagsOf("src/a.cu"), "-DCPU");
}

TEST_F(DatabaseTest, LendsTheFlagsOfTheIncluderOrTheNearestCudaFile) {
  writeDatabase({{"x/a.cu", "nvcc -DX"}, {"y/b.cu", "nvcc -DY"}, {"y/z/c.cpp", "g++ -DZ"}});
  write("y/z/new.cu");
  EXPECT_EQ(flagsOf("y/z/new.cu"), "-DY");
  write("y/k.cuh");
  write("x/a.cu", "#include \"../y/k.cuh\"");
  EXPECT_EQ(flagsOf("y/k.cuh"), "-DX");
}

TEST_F(DatabaseTest, FollowsAProjectThatWasMoved) {
  write("src/a.cu");
  write(
      "build/compile_commands.json",
      R"([{"directory": "/gone/p/build", "file": "/gone/p/src/a.cu", "command": "nvcc -I/gone/p/inc -Igen -I/gone/pp"}])");
  EXPECT_EQ(flagsOf("src/a.cu"), "-I$/inc -I$/build/gen -I/gone/pp");
}

TEST_F(DatabaseTest, ListsCudaEntriesOnce) {
  writeDatabase({{"b.cu", "nvcc"},
                 {"a.cpp", "nvcc -x cu"},
                 {"c.cpp", "nvcc"},
                 {"b.cu", "nvcc -G"},
                 {"d.cc", "clang -xcuda"}});
  EXPECT_EQ(shorten(llvm::join(llvm::cantFail(cudaFilesInDatabase(root + "/build")), " ")),
            "$/a.cpp $/b.cu $/d.cc");
}

TEST_F(DatabaseTest, ErrorsNameThePlace) {
  EXPECT_EQ(errorIn("[\n{\"file\" 1}]"), "$/db.json:2:9: not valid JSON: Expected : after object key");
  EXPECT_EQ(errorIn("[{},\n]"), "$/db.json:2:1: not valid JSON: a comma stands before the closing bracket");
  EXPECT_EQ(errorIn("// note\n[]"), "$/db.json:1:1: not valid JSON: comments are not allowed");
  EXPECT_EQ(errorIn("\n"), "$/db.json: is empty");
  EXPECT_EQ(errorIn("{}"), "$/db.json:1: not a compilation database, which is a list of entries");
  EXPECT_EQ(errorIn(R"([{"directory": ".", "file": "a,\"{", "arguments": ["nvcc", "a"]},

                        {"directory": ".", "file": "b.cu"}])"),
            R"($/db.json:3: entry 2 has neither a "command" string nor an "arguments" list)");
  options.database = root;
  EXPECT_EQ(refusal(), "$/compile_commands.json: cannot be read: No such file or directory");
}

TEST_F(DatabaseTest, ABrokenOneThatWasFoundFailsOnceAndLintingGoesOn) {
  write("build/compile_commands.json", "[1]");
  write("a.cu");
  write("b.cu");
  const Plan planned = plan({"a.cu", "b.cu"});
  EXPECT_THAT(planned.failures,
              ElementsAre(root + "/build/compile_commands.json:1: entry 1 is not an object"));
  EXPECT_EQ(planned.units.size(), 2U);
}

class CMakeDatabase : public ScratchProject, public testing::WithParamInterface<const char*> {};

TEST_P(CMakeDatabase, IsReadAsGenerated) {
  const auto cmake = llvm::sys::findProgramByName("cmake");
  if (!cmake || !llvm::sys::findProgramByName("nvcc")) GTEST_SKIP() << "needs cmake and nvcc";
  write("src/a.cu");
  write("my include/a.h");
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    project(sample CUDA)
    add_library(sample src/a.cu)
    set_target_properties(sample PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES "80;86")
    target_include_directories(sample PRIVATE "my include")
    target_include_directories(sample SYSTEM PRIVATE src)
    target_compile_definitions(sample PRIVATE TILE=32 NAME="a b")
    target_compile_options(sample PRIVATE -Xcompiler=-Wall,-DHOST "SHELL:-Xptxas -v" "SHELL:-Werror all-warnings"))");
  const std::string build = root + "/build";
  ASSERT_EQ(llvm::sys::ExecuteAndWait(*cmake, {"cmake", "-S", root, "-B", build, "-G", GetParam(),
                                               "--log-level=ERROR", "-DCMAKE_BUILD_TYPE=Release",
                                               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                                               "-DCMAKE_CUDA_COMPILER_FORCED=ON"}),
            0);
  const CompileSetup setup = setupOf("src/a.cu");
  EXPECT_EQ(flagsOf(setup), R"(-DNAME="a b" -DTILE=32 -DHOST -I$/my include -isystem$/src -std=c++17)");
  EXPECT_EQ(setup.architecture.number, 86U);
}

INSTANTIATE_TEST_SUITE_P(Generators, CMakeDatabase, testing::Values("Ninja", "Unix Makefiles"));

} // namespace
} // namespace cudalint
