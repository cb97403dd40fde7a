#include "ParsedSource.h"
#include "frontend/parse/SourceRepairs.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace cudalint {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string repaired(std::string text) {
  repairSource(text);
  return text;
}

TEST(SourceRepairs, RewriteAtTheSameLength) {
  EXPECT_EQ(repaired("k << <g, b >> > (p);"), "k <<< g, b >>>  (p);");
  EXPECT_EQ(repaired("k<T> < < < f(1 >> 2), b > > >();"), "k<T> <<<   f(1 >> 2), b >>>  ();");
  EXPECT_EQ(repaired(R"(asm("mov.u32 %0, %laneid;" : "=r"(l));)"),
            R"(asm("mov.u32 %0,%%laneid;" : "=r"(l));)");
  EXPECT_EQ(repaired(R"(asm volatile("@%p bra L;" :: "r"(l));)"), R"(asm volatile("@_p bra L;" :: "r"(l));)");
  EXPECT_EQ(repaired("#pragma unroll\nint i;"), "              \nint i;");
  EXPECT_EQ(repaired(R"(asm("" :: "r"(f(a)) "l"(b));)"), R"(asm("" :: "r"(f(a)),"l"(b));)");
  EXPECT_EQ(repaired("#line 9\n# 3 \"a\"\nx"), "       \n       \nx");
  EXPECT_EQ(repaired(R"(#include "..\inc\a.h")"), R"(#include "../inc/a.h")");
}

TEST(SourceRepairs, LeaveSoundCodeAlone) {
  for (const char* text : {"", "#", "friend S& operator<< <T>(S&, V<V<V<T> > >);", "// k << <g, b>> >()",
                           R"x(puts("k << <g, b>> >()");)x", R"(asm("mov.u32 %0, %%laneid;" : "=r"(l));)",
                           R"(asm("mov.u32 r, %laneid;");)", "#pragma unroll 4\n#if A\nfor (;;) {}\n#endif",
                           "#pragma unroll\nFOR_EACH(i) {}"})
    EXPECT_EQ(repaired(text), text);
}

/// What nvcc accepts and plain Clang does not, with or without a toolkit.
constexpr const char* dialect = R"cu(
#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12
#error not nvcc
#endif
#define SUFFIX "b"
struct Zeroed { float x; __device__ Zeroed() : x(0) {} };
struct Split { __device__ Split(); __host__ __device__ int get() const; int value; };
Split::Split() : value(threadIdx.x) {}
int Split::get() const { return value; }
int hostOnly();
template <class T> __host__ __device__ T either(T x) { return x > 9 ? hostOnly() : x; }
constexpr int twice(int x) { return 2 * x; }
__host__ __device__ int careless(int x) { return x > 9 ? hostOnly() : x; }
__managed__ int counter;

__global__ void child(int* p) { *p = counter; }
__global__ void parent(int* p) { child<<<1, 2>>>(p); }
__global__ void objects(float* p) { __shared__ Zeroed plain[32]; *p = plain[threadIdx.x].x; }
template <class T> __global__ void generic(float* p) { __shared__ T typed[32]; *p = typed[threadIdx.x].x; }
__global__ void copies(int* p) { auto t = threadIdx; dim3 d = blockDim; p[t.x] = d.x; }
__global__ void declared(int* p);
void declared(int* p) { *p = Split().get() + either(twice(careless(*p))); }
__global__ void old(int* p) {
  register int lane;
  __device__ __shared__ int both[2];
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
#pragma unroll
  both[lane] = __shfl_down(lane, 1) + __ballot(1);
}
void host(long n) {
  dim3 grid{n};
  const char* text = "a"SUFFIX;
  counter = min(1, 2) + isfinite(1.f);
  generic<Zeroed> << <grid, 1 >> >(nullptr);
  cudaThreadSynchronize();
}
)cu";

void expectDialect(const std::vector<std::string>& emitted, const std::string& ir) {
  EXPECT_THAT(emitted,
              ElementsAre("child", "parent", "objects", "generic<Zeroed>", "copies", "declared", "old"));
  EXPECT_THAT(ir, HasSubstr("cudalint_managed"));
  EXPECT_THAT(ir, testing::ContainsRegex("plain = [a-z_ ]*addrspace\\(3\\)"));
  EXPECT_THAT(ir, testing::ContainsRegex("typed = [a-z_ ]*addrspace\\(3\\)"));
  EXPECT_THAT(ir, testing::ContainsRegex("define [^\n]*_ZNK5Split3getEv"));
}

TEST_F(ParsedSource, ReadsNvccsDialect) {
  parse(dialect);
  EXPECT_THAT(errors, IsEmpty());
  expectDialect(emitted(), ir());
}

TEST_F(ParsedWithToolkit, ReadsNvccsDialect) {
  parse(dialect);
  EXPECT_THAT(errors, IsEmpty());
  expectDialect(emitted(), ir());
}

TEST_F(ParsedWithToolkit, ReadsCodeForOtherToolkits) {
  write("include/cuda.h", "#define OWN_HEADER 1\n");
  setup.flags = {"-I" + path("include"), "-std=c++11"};
  parse(R"cu(
    #include "cuda.h"
    #include <cub/thread/thread_operators.cuh>
    #include <cuda_fp16.h>
    static_assert(OWN_HEADER);
    texture<float, 2> image;
    texture<uchar4, 1, cudaReadModeNormalizedFloat> colours;
    __global__ void fetch(float* p) { *p = tex2D(image, 1, 2) + tex1Dfetch(colours, 1).w; }
    __global__ void hints(float* p) { __stcs(p, __tanhf(cub::Max()(__ldca(p), __ldlu(p)))); }
    __global__ void pairs(half2* p, half h) { *p = {h, h}; }
    int host(float* p) {
      cudaBindTexture(0, colours, p, 4);
      cudaMemPrefetchAsync(p, 4, 0);
      cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, 0);
      return cudaDeviceProp().clockRate;
    })cu");
  EXPECT_THAT(errors, IsEmpty());
  EXPECT_THAT(emitted(), ElementsAre("fetch", "hints", "pairs"));
}

TEST_F(ParsedWithToolkit, LeavesTheNameTextureToPrograms) {
  parse("class texture {}; __global__ void k(texture*) {}");
  EXPECT_THAT(errors, IsEmpty());
}

TEST_F(ParsedSource, TakesNewerSettingsWhenErrorsAskForThem) {
  const std::string text = "template <class T> concept Small = sizeof(T) < 8;\n"
                           "__global__ void __cluster_dims__(2, 1, 1) k(int* p) { *p = Small<int>; }";
  parse(text);
  EXPECT_THAT(errors, IsEmpty());
  setup.flags = {"-std=c++17"};
  parse(text);
  EXPECT_THAT(skipped(), ElementsAre("k"));
}

TEST_F(ParsedSource, KeepsAssertsInReleaseBuilds) {
  setup.flags = {"-DNDEBUG"};
  parse("#include <cassert>\n__global__ void k(int n) { assert(n % 32 == 0); }");
  EXPECT_THAT(ir(), HasSubstr("n % 32 == 0"));
}

TEST_F(ParsedSource, CarriesOnPastMissingHeaders) {
  write("present.h", "template <class T> __global__ void k(T* p) { *p = 1; }");
  parse("#include <absent.h>\n#include \"present.h\"\nvoid f(int* p) { k<<<1, 1>>>(p); }",
        [&](ParsedUnit& unit) {
          ASSERT_EQ(unit.missingHeaders().size(), 1U);
          EXPECT_EQ(unit.missingHeaders()[0].name, "absent.h");
          EXPECT_EQ(unit.missingHeaders()[0].includedAt, (Position{setup.file, 1, 1}));
        });
  EXPECT_THAT(emitted(), ElementsAre("k<int>"));
}

TEST_F(ParsedSource, TellsTheUsersCodeFromLibraries) {
  write("system/library.h", "__global__ void inSystem() {}");
  write("vendor/cub/cub.cuh", "__global__ void inCopy() {}");
  write("cub/own.h", "__global__ void own() {}");
  write("late/late.h", "__global__ void late() {}");
  setup.flags = {"-isystem" + path("system"), "-idirafter" + path("late")};
  parse("#include <late.h>\n#include <library.h>\n#include \"vendor/cub/cub.cuh\"\n#include \"cub/own.h\"\n",
        [&](ParsedUnit& unit) {
          EXPECT_TRUE(unit.isUserFile(path("cub/own.h")));
          EXPECT_FALSE(unit.isUserFile(path("system/library.h")));
        });
  EXPECT_THAT(emitted(), ElementsAre("late", "own"));
}

TEST_F(ParsedSource, TakesOnlyABuiltPyTorchForALibrary) {
  write("libtorch/ATen/Functions.h", "");
  write("libtorch/ATen/built.h", "__global__ void built() {}");
  write("source/ATen/own.h", "__global__ void own() {}");
  parse("#include \"libtorch/ATen/built.h\"\n#include \"source/ATen/own.h\"\n");
  EXPECT_THAT(emitted(), ElementsAre("own"));
}

TEST_F(ParsedSource, GivesTheSamePositionsAsDebugInformation) {
  write("a/empty.h", "");
  write("k.h",
        "#define SAME(x) x\n#line 90 \"other\"\n__global__ void SAME(\n k)(int* p) {\n  SAME(\n *p = 1);\n}");
  parse("#include \"a/../k.h\"");
  EXPECT_EQ(kernel("k").range, (Range{{path("k.h"), 4, 2}, 4, 3}));
  std::vector<Position> positions;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel("k").function))
    if (const llvm::DILocation* at = instruction.getDebugLoc())
      positions.push_back({at->getFilename().str(), at->getLine(), at->getColumn()});
  EXPECT_THAT(positions, Contains(Position{path("k.h"), 6, 5}));
}

TEST_F(ParsedSource, DecodesFilesAndUnsavedContents) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : llvm::StringRef("\r\n__global__ void wide() {}\r\n"))
    utf16 += {c, '\0'};
  write("wide.h", utf16);
  setup.contents = "\xEF\xBB\xBF#include \"wide.h\"\n__global__ void unsaved() {}";
  parse("__global__ void saved() {}");
  EXPECT_THAT(emitted(), ElementsAre("wide", "unsaved"));
  EXPECT_EQ(kernel("wide").range.begin, (Position{path("wide.h"), 2, 17}));
}

TEST_F(ParsedSource, NamesWhatStopsAParse) {
  const auto failure = [&] { return llvm::toString(parseUnit(setup, [](ParsedUnit&) { FAIL(); })); };
  EXPECT_THAT(failure(), HasSubstr("main.cu"));
  write("main.cu", "");
  setup.flags = {"-std=c++3"};
  EXPECT_THAT(failure(), HasSubstr("c++3"));
}

} // namespace
} // namespace cudalint
