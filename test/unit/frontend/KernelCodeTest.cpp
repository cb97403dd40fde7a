#include "ParsedSource.h"

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST_F(ParsedSource, EmitsAllThatKernelsUseAndNothingElse) {
  parse(R"cu(
    struct Guard { __device__ Guard(); __device__ ~Guard(); };
    struct Holder { Guard guard; };
    struct Shape { __device__ virtual int sides(); };
    __device__ Guard::Guard() {}
    __device__ Guard::~Guard() { __syncthreads(); }
    __device__ int Shape::sides() { return 3; }
    __device__ int fallback() { return 7; }
    __device__ int choose(int x = fallback()) { return x; }
    __device__ int unused() { return 0; }
    __device__ int (*table[])() = {fallback};
    template <int N> __constant__ int weights[2] = {N, 42};
    static __global__ void __launch_bounds__(128) hidden(int* p) {
      Holder holder;
      Shape shape, *some = &shape;
      __builtin_assume(*p > 0);
      *p = choose() + some->sides() + table[0]() + weights<41>[*p];
    }
    template <class T, int N> __global__ void sized(T*) {}
    template <> __global__ void sized<char, 1>(char*) {}
    template __global__ void sized<int, 2>(int*);
    __global__ void elsewhere();
    void host(float* p) { sized<float, 3><<<1, 1>>>(p); })cu");
  EXPECT_THAT(errors, IsEmpty());
  EXPECT_THAT(emitted(), ElementsAre("hidden", "sized<int, 2>", "sized<float, 3>", "sized<char, 1>"));
  EXPECT_THAT(skipped(), IsEmpty());
  for (const llvm::Function& function : *code.module)
    EXPECT_EQ(function.isDeclaration(), function.isIntrinsic()) << function.getName().str();
  for (const char* present :
       {"sides", "[i32 41, i32 42]", "llvm.assume", "\"nvvm.maxntid\"=\"128\"", "%holder"})
    EXPECT_THAT(ir(), HasSubstr(present));
  for (const char* absent : {"unused", "optnone", "tbaa", "llvm.lifetime"})
    EXPECT_THAT(ir(), Not(HasSubstr(absent)));
}

TEST_F(ParsedSource, SkipsExactlyTheKernelsThatErrorsTouch) {
  parse(R"cu(
    #include "absent.h"
    typedef Unknown Real;
    typedef Real Alias;
    const int width = UNKNOWN;
    enum { first = UNKNOWN, second };
    struct Spoilt { Unknown u; int x; };
    struct Shifted { Real r; int x; };
    struct Usable { int x; void print() { unknown(); } };
    struct Closing { __device__ ~Closing() { unknown(); } };
    __device__ int faulty() { unknown(); return 1; }
    __device__ int between() { return faulty(); }
    __device__ Unknown spoiltGlobal[UNKNOWN];
    template <class T> __device__ T rest(T x) { return x % 2; }

    __global__ void parameter(Unknown* p) {}
    __global__ void alias(Alias* p) { *p = 1; }
    __global__ void constant(int* p) { *p = width; }
    __global__ void enumerator(int* p) { *p = second; }
    __global__ void field(Spoilt* p) { p->x = 1; }
    __global__ void layout(Shifted* p) { p->x = 1; }
    __global__ void destructor() { Closing closing; }
    __global__ void callee(int* p) { *p = between(); }
    __global__ void syntax(int* p) { *p = 1 }
    template <Unknown N> __global__ void header() {}
    __global__ void clean(Usable* p) { p->x = 1; }
    template <class T> __global__ void generic(T* p) { *p = rest(*p); }
    void host(int* i, float* f) {
      generic<<<1, 1>>>(f);
      generic<<<1, 1>>>(i);
      unknown(spoiltGlobal);
    })cu");
  EXPECT_THAT(emitted(), ElementsAre("clean", "generic<int>"));
  EXPECT_THAT(skipped(), ElementsAre("parameter", "alias", "constant", "enumerator", "field", "layout",
                                     "destructor", "callee", "syntax", "header", "generic<float>"));
  EXPECT_EQ(kernel("alias").obstacle, "'absent.h' could not be found (unknown type name 'Unknown')");
  EXPECT_EQ(kernel("alias").obstaclePosition, (Position{setup.file, 3, 13}));
  EXPECT_THAT(kernel("alias").cure, testing::AllOf(HasSubstr("absent.h"), HasSubstr("-I")));
}

TEST_F(ParsedSource, NoticesStatementsThatClangDropsWithoutAnError) {
  parse(R"cu(
    __device__ Unknown invalid(int) { return 1; }
    __device__ int overloaded(Unknown) { return 1; }
    __device__ int overloaded(float) { return 2; }
    namespace n { template <class T> Unknown constant = 1; }
    template <class T> struct Spoilt { Unknown u; static __device__ int get() { return 1; } };
    struct Other { __device__ int invalid() { return 1; } };
    __global__ void call(int* p) { *p = invalid(*p); }
    __global__ void overload(int* p) { *p = overloaded(*p); }
    __global__ void initialiser() { int x = n::constant<int>; }
    __global__ void member(int* p) { *p = Spoilt<int>::get(); }
    template <class T> __global__ void generic(T* p) { *p = invalid(*p); }
    template __global__ void generic(int*);
    __global__ void namesake(int* p) { int constant = Other().invalid(); *p = constant; })cu");
  EXPECT_THAT(emitted(), ElementsAre("namesake"));
  EXPECT_THAT(skipped(), ElementsAre("call", "overload", "initialiser", "member", "generic<int>"));
  EXPECT_EQ(kernel("call").obstaclePosition, (Position{setup.file, 2, 16}));
}

TEST_F(ParsedSource, EmitsNoBrokenVariableThatOnlyTheHostUses) {
  parse("__device__ int table[UNKNOWN];\n__device__ int* slot = unknown();\n"
        "void host() { int** p = &slot; int* q = table; }\n__global__ void k() {}");
  EXPECT_THAT(emitted(), ElementsAre("k"));
}

TEST_F(ParsedSource, ListsKernelsThatTheParserLost) {
  parse(R"cu(
    __global__ void prototype(int* p);
    __global__ void BOUNDS(256) hidden(int* p) { *p = 1; }
    __global__ void unclosed(int* p { *p = 1; }
    )cu");
  EXPECT_THAT(skipped(), ElementsAre("hidden", "unclosed"));
  EXPECT_EQ(kernel("hidden").range.begin.line, 3U);
  EXPECT_THAT(kernel("hidden").obstacle, Not(IsEmpty()));
}

TEST_F(ParsedSource, KeepsOtherKernelsWhenCodeGenerationFails) {
  parse("__global__ void newer(int* p) { *p = __nvvm_is_explicit_cluster(); }\n__global__ void plain() {}");
  EXPECT_THAT(emitted(), ElementsAre("plain"));
  EXPECT_THAT(kernel("newer").cure, HasSubstr("--arch"));
}

TEST_F(ParsedSource, AssumesPlausibleTemplateArguments) {
  parse(R"cu(
    struct Add { __device__ float operator()(float a, float b) const { return a + b; } };
    enum class Mode { Fast, Exact };
    __device__ float negate(float x) { return -x; }
    template <class T, class Index, int BlockSize> __global__ void plain(T* p, Index i) { p[i] = BlockSize; }
    template <int N = 7, class T, bool Flag = true> __global__ void defaults(T* p) { *p = N; }
    template <class T> __global__ void bits(T* p) { *p <<= 1; }
    template <int A, int B> __global__ void asserted() { static_assert(A == 128); static_assert(B < 8); }
    template <class Op, Mode M> __global__ void functor(float* p, Op op) { *p = op(p[0], p[1]); }
    template <float (*f)(float), class... Rest> __global__ void pointer(float* p, Rest...) { *p = f(*p); }
    template <class T> __global__ void hopeless(T t) { t.nothing(); }
    template <class T, int Tile> __global__ void launched(T* p) { *p = Tile; }
    template <class T> void launch(T* p) { launched<T, 12 / sizeof(T)><<<1, 1>>>(p); })cu");
  EXPECT_THAT(emitted(), ElementsAre("plain<float, int, 256>", "defaults<7, float, true>", "bits<int>",
                                     "asserted<128, 4>", "functor<Add, Mode::Fast>", "pointer<&negate>",
                                     "launched<float, 3>"));
  EXPECT_EQ(code.kernels[0].assumedArguments, "T = float, Index = int, BlockSize = 256");
  EXPECT_THAT(skipped(), ElementsAre("hopeless"));
  EXPECT_THAT(kernel("hopeless").obstacle, HasSubstr("never instantiated"));
}

TEST_F(ParsedSource, RecoversTemplatesWhoseLaunchesAreFaulty) {
  parse(R"cu(
    typedef Unknown Real;
    template <class T, int N> __global__ void lost(T* p) { *p = N; }
    template <class T> __global__ void guessed(T* p) { *p = 1; }
    template <class T> __global__ void genuine(T* p) { *p = 1; }
    template <class T> void launch(T* p) { guessed<<<1, 1>>>(p); }
    void host(Real* real, int* whole) {
      lost<double, 48><<<1, 1>>>(unknown());
      launch(real);
      genuine<<<1, 1>>>(whole);
    })cu");
  EXPECT_THAT(emitted(), ElementsAre("lost<double, 48>", "guessed<float>", "genuine<int>"));
  EXPECT_THAT(kernel("genuine<int>").assumedArguments, IsEmpty());
}

} // namespace
} // namespace cudalint
