"""Host programs whose launches are safe, and twins that hide a faulty launch from a hopeful reading."""

from cli.proof_twins import Twin

HEADERS = "".join(
    f"#include <{name}>\n" for name in ("algorithm", "cstdio", "cstdlib", "functional", "memory", "vector")
)


def sized(body, right, *faulty, before=""):
    """`go(n)` overruns if n passes 64."""
    source = f"""\
{HEADERS}__global__ void k(int n) {{
  __shared__ volatile int s[64];
  if (int(threadIdx.x) < n) s[threadIdx.x] = 1;
}}
void go(int n) {{ k<<<1, 128>>>(n); }}
{before}
int main(int argc, char** argv) {{ {body} }}
"""
    return Twin("out-of-bounds", source, right, faulty)


def paired(body, right, *faulty):
    """The launch races if it gets one buffer twice, and overruns one of less than 260 bytes."""
    source = f"""\
{HEADERS}__global__ void k(int* to, int* from) {{ to[threadIdx.x] = from[threadIdx.x + 1]; }}
void go(int* to, int* from) {{ k<<<1, 64>>>(to, from); }}
int main(int argc, char**) {{ int *a, *b; cudaMalloc(&a, 260); cudaMalloc(&b, 260); {body} }}
"""
    return Twin("data-race", source, right, faulty)


def lengthy(body, right, *faulty):
    return Twin("out-of-bounds", paired(body, right).source, right, faulty)


COSTLY = "int x = 0; " + "".join(f"for (int {i} = 0; {i} < 8; ++{i}) " for i in "ijkl") + "x += i * j + k;"
SWAPPING = "int *to = a, *from = b; for (int i = 0; i < argc; ++i) { go(to, from); std::swap(to, from); @ }"

HOST_TWINS = {
    "second-read": sized("int n = fgetc(stdin); if (n <= 64) go(@);", "n", "fgetc(stdin)"),
    "default": sized(
        "int n = @; if (argc > 1) { n = atoi(argv[1]); if (n > 64) return 1; } go(n);", "64", "65"
    ),
    "unwritten-global": sized(
        "go(N);", "", "struct Setter { Setter() { N = 99; } } setter;", before="int N = 9; @"
    ),
    "global-out-of-sight": sized(
        "configure(); go(N);", "static", "", before="@ int N = 9; void configure();"
    ),
    "costly-call": sized("N = 9; @ go(N);", "", "set();", before=f"int N; void set() {{ {COSTLY} N = 99; }}"),
    "callback": sized(
        "N = 9; @ go(N);",
        "",
        "qsort(argv, argc, 8, order);",
        before="int N; int order(const void*, const void*) { return N = 99; }",
    ),
    "destructor": sized(
        "N = 9; { Setter @; } go(N);",
        "*none",
        "setter",
        before="int N; struct Setter { ~Setter() { N = 99; } };",
    ),
    "kept-pointer": sized(
        "int n; keep(&n); n = 9; @ go(n);", "", "parse();", before="void keep(int*); void parse();"
    ),
    "linked-struct": sized(
        "int* n = new int(9); Options options{@}; load(&options); go(*n);",
        "nullptr",
        "n",
        before='struct Options { int* n; }; extern "C" void load(Options*);',
    ),
    "callers-struct": Twin(
        "out-of-bounds",
        sized(
            "",
            "",
            before="struct Job { int n; void load(); };\n"
            "void run(Job& job) { if (job.n <= 64) { @ go(job.n); } }",
        ).source,
        "",
        ("job.load();",),
    ),
    "managed": sized("int* n; cudaMallocManaged(&n, 4); *n = 9; @ go(*n);", "", "go(1);"),
    "chosen-variable": sized("int n = 9, m = 9; int* p = argc > 1 ? &n : &m; @ go(n);", "", "*p = 99;"),
    "one-sided": sized(
        "int n[2]; fread(n, 4, 2, stdin); if (n[0] > 64 @) n[0] = 64; go(n[0]);", "", "&& argc > 1"
    ),
    "union": sized("union { int n; char bytes[8]; } u; u.n = 9; u.bytes[@] = 1; go(u.n);", "4", "1"),
    "handler": sized(
        "int n = 9; try { risky(); } catch (...) { n = @; } go(n);", "64", "65", before="void risky();"
    ),
    "case-range": sized("int n = 9; switch (argc) { case 1 ... 5: if (argc == @) n = 99; } go(n);", "6", "3"),
    "overrider": sized(
        "Large large; go(static_cast<@&>(large).size() / 2);",
        "Large",
        "Medium",
        before="struct Small { virtual int size() { return 9; } }; "
        "struct Medium : Small { int size() override { return 99; } }; "
        "struct Large final : Medium { int size() override { return 128; } };",
    ),
    "late-turn": sized("for (int i = 0; i < @; ++i) go(i >> 20);", "1 << 26", "1 << 27"),
    "late-change": sized(
        "int n = 9; for (int i = 0; i < 99; ++i) { go(n); grow(@, i); }",
        "argc",
        "n",
        before="void grow(int& n, int i) { if (i == 50) n = 99; }",
    ),
    "growing-input": sized(
        "int n = atoi(argv[1]), m = n; if (n > 9) return 1; "
        "for (int i = 0; i < 99; ++i) { go(@); if (i > 9) ++m; }",
        "n",
        "m",
    ),
    "moved-counter": sized(
        "for (int i = 0; i < 20; ++i) { go(-i); if (i == 10 && @) i = -99; }", "false", "rand()"
    ),
    "changed-step": sized(
        "int step = 99; for (int i = 0; i < 9999; i += step) { go(i % 99); if (i > 500) @ = 1; }",
        "argc",
        "step",
    ),
    "wide-doubling": sized("@ p = 1; while (p < atoi(argv[1]) * 64L) p *= 2; go(p >> 26);", "int", "long"),
    "costly-loop": sized(
        f"int n = 9; for (int t = 0; t < argc; ++t) {{ {COSTLY} {COSTLY[11:]} if (t == 50) @ = 99; }} go(n);",
        "argc",
        "n",
    ),
    "other-callers": sized(
        "go(9); @",
        "",
        "int n = 99; std::for_each(&n, &n + 1, go);",
        "std::function<void(int)> later = go; later(99);",
        "static void (*table[])(int) = {go, nullptr}; table[argc & 1](99);",
        "static int first = (go(99), 0);",
        "int n = 9; repeat([&] { go(n++); });",
        "grow(9);",
        "int n = 9; again: go(n); if ((n *= 2) < 512) goto again;",
        "enqueue((void*)k);",
        before="void enqueue(void*); void repeat(std::function<void()>);\n"
        "template <class T> void grow(T n) { go(n); if (n < 512) grow(2 * n); }",
    ),
    "stored-lambda": sized(
        "int n = 9; std::function<void()> later = [&] { go(@); }; n = 99; later();", "9", "n"
    ),
    "callers-overlap": paired(
        "auto later = go; later(a, b); std::function<void(int*, int*)> any = go; go(a, @);", "b", "a"
    ),
    "many-launches": Twin(
        "data-race",
        "__global__ void k(int* g, int n) { g[blockIdx.x * (n + 64) + threadIdx.x] = 1; }\n"
        "void run(int* g) { for (int i = 0; i < 8; ++i) for (int j = 0; j < 8; ++j) "
        "for (int l = 0; l < 2; ++l) k<<<9, 64>>>(g, i * 16 + j * 2 + l @); }\n",
        "",
        ("- 1",),
    ),
    "scaling-loop": sized(
        "int turns = 0; float error = 1; while (turns < @) error *= 0.9f, ++turns; go(turns);", "20", "99"
    ),
    "growing-size": Twin(
        "data-race",
        "__global__ void k(int* g, int n) { g[blockIdx.x * (n + 64) + threadIdx.x] = 1; }\n"
        "void run(int* g, int most) { for (int n = 1; n < most; n = n * 2 @) k<<<9, 64>>>(g, n); }\n",
        "+ 2",
        ("- 2",),
    ),
    "bytes-read-in": sized(
        "struct { int tag, n; } head{0, 9}; char line[8]; fgets((char*)&@, 8, stdin); go(head.n);",
        "line",
        "head",
    ),
    "tested-variable": sized("int n = 9; while (int c = getchar()) @ += c; go(n);", "argc", "n"),
    "captured-copy": sized(
        "struct { int n; } a{@}; auto later = [a] { go(a.n); }; a.n = 9; later();", "64", "65"
    ),
    "made-by-a-library": sized(
        "go(9); @",
        "",
        "std::make_unique<Job<int>>(99);",
        "void (*later)(int) = [](int n) { go(n); }; later(99);",
        before="template <class T> struct Job { Job(T n) { go(n); } };",
    ),
    "properties": sized("cudaDeviceProp p{}; @ go(p.l2CacheSize);", "", "cudaGetDeviceProperties(&p, 0);"),
    "own-status": sized(
        "go(@ == Ok ? 9 : 99);", "Ok", "load()", before="enum Status { Ok, Missing }; Status load();"
    ),
    "swapped-vector": sized("std::vector<int> v(99), w(9); @ go(w.size());", "", "v.swap(w);"),
    "last-words": sized(
        "go(9); finish<@>();",
        "64",
        "65",
        before="template <int N> [[noreturn]] void finish() { go(N); exit(0); }",
    ),
    "member-default": sized(
        "for (int i = 0; i < 99; ++i) go(Item().id);",
        "",
        "++",
        before="int next = 0; struct Item { int id = next@; };",
    ),
    "derived-cast": sized(
        "Both both; both.n = 9; static_cast<Both&>(static_cast<Second&>(both)).@ = 99; go(both.n);",
        "other",
        "n",
        before="struct First { int n; }; struct Second { int m; };\n"
        "struct Both : First, Second { int other; };",
    ),
    "swapped": paired(SWAPPING, "", "if (i == 50) to = from;", "go(a, from);"),
    "swapped-lengths": lengthy(SWAPPING, "", "if (i == 50) cudaMalloc(&to, 4);", "++to;"),
    "chosen-buffers": paired("go(argc > 1 ? a : b, @);", "argc > 1 ? b : a", "a", "argc > 2 ? b : a"),
    "array-of-pairs": paired(
        "struct { int *to, *from; } p[2] = {{a, b}, {a, b}}; go(p[argc % 2].to, p[argc / 2 % 2].@);",
        "from",
        "to",
    ),
    "mapped": paired(
        "cudaHostAlloc(&a, 260, cudaHostAllocMapped); cudaHostGetDevicePointer(&b, a, 0); @ go(a, b);",
        "cudaMalloc(&b, 260);",
        "",
    ),
}
