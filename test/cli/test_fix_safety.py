"""Correct programs that a careless safe fix would break, beside ordinary ones that must keep theirs."""

import subprocess
from collections.abc import Mapping

from harness import TOOLKIT, ProjectTest, needs_toolkit

SAFE, UNSAFE, NONE = "safe", "unsafe", "none"


def tile(
    body: str = "",
    *,
    top: str = "",
    head: str = "",
    declaration: str = "__shared__ float tile[32][32];",
    launch: str = "flip<<<1, dim3(32, 32)>>>(in, out, n);",
) -> str:
    """A transposition with a bank conflict, and `body` between its two halves."""
    return f"""{top}
{head} __global__ void flip(const float* in, float* out, int n) {{
  {declaration}
  const int x = threadIdx.x, y = threadIdx.y, t = y * 32 + x;
  tile[y][x] = in[t];
  __syncthreads();
  float extra = 0;
{body}
  __syncthreads();
  out[t] = tile[x][y] + extra;
}}
void launch(const float* in, float* out, int n) {{
{launch}
}}
"""


def either(first: str, second: str = "") -> str:
    """This build takes the second."""
    return f"#ifdef OTHER\n{first}\n#else\n{second}\n#endif"


def planes(launch: str, top: str = "") -> str:
    declaration = (
        "__shared__ float tile[32][32], more[D][1024]; more[D - 1][threadIdx.y * 32 + threadIdx.x] = 1;"
    )
    return tile(
        "extra = more[D - 1][t ^ 1];",
        top=top,
        head="template <int D>",
        declaration=declaration,
        launch=launch,
    )


def launch_of(depth: object) -> str:
    return f"flip<{depth}><<<1, dim3(32, 32)>>>(in, out, n);"


FLAT = "extra = ((float*)tile)[t];"
GLOBAL = "__shared__ float tile[32][32];"
DYNAMIC = "extern __shared__ float rest[]; rest[t] = 1; extra = rest[t];"

HARMFUL_PADDINGS = {
    "other-architecture": tile(f"#if __CUDA_ARCH__ >= 900\n{FLAT}\n#endif"),
    "switched-off": tile(f"#if 0\n{FLAT}\n#endif"),
    "nested-branch": tile(either(either(FLAT))),
    "macro-in-other-branch": tile(either("PEEK;"), top=f"#define PEEK {FLAT}"),
    "macro-through-macro": tile(either("OUTER;"), top=f"#define INNER {FLAT}\n#define OUTER INNER"),
    "macro-with-two-bodies": tile("PEEK;", top=either(f"#define PEEK {FLAT}", "#define PEEK")),
    "argument-of-two-bodies": tile(
        "extra = GET(tile[y][x]);", top=either("#define GET(e) (&e)[32]", "#define GET(e) e")
    ),
    "dropped-argument": tile(
        "DEBUG(extra = sizeof(tile));", top=either("#define DEBUG(s) s", "#define DEBUG(s)")
    ),
    "pasted-name": tile(either("extra = *(float*)JOIN(ti, le);"), top="#define JOIN(a, b) a##b"),
    "included-in-other-branch": tile(either('#include "peek.inc"')),
    "macro-of-unread-header": tile(either("PEEK_FLAT;"), top=either('#include "absent.h"')),
    "column-in-other-branch": tile(either("extra += tile[0][t];")),
    "redeclared-index": tile(either("{ const int x = t; extra += tile[0][x]; }")),
    "printed-flat": tile(either('printf("%f", tile[0][40]);'), top="#include <cstdio>"),
    "size": tile("extra = sizeof(tile);"),
    "size-of-row": tile("extra = sizeof(tile[0]) / sizeof(float);"),
    "declared-type": tile("using Tile = decltype(tile); extra = sizeof(Tile);"),
    "template-argument": tile(
        "extra = Count<sizeof(tile)>::value;", top="template <int N> struct Count { enum { value = N }; };"
    ),
    "assertion": tile('static_assert(sizeof(tile) <= 8192, "");'),
    "extent-of-another": tile("char copy[sizeof(tile)]; extra = sizeof(copy);"),
    "reference-to-array": tile("auto& same = tile; extra = ((float*)same)[t];"),
    "reference-to-element": tile("float& first = tile[0][0]; extra = (&first)[t];"),
    "const-reference": tile("const float& first = tile[0][0]; extra = (&first)[t];"),
    "helper-by-reference": tile(
        "extra = after(tile[0][0], t);",
        top="__device__ float after(const float& e, int k) { return (&e)[k]; }",
    ),
    "template-helper": tile(
        "extra = after(tile[0][0], t);",
        top="template <class T> __device__ T after(T& e, int k) { return (&e)[k]; }",
    ),
    "helper-in-other-branch": tile(
        "extra = get(tile[0][0]);",
        top=f"__device__ float get(float& e) {{\n{either('return (&e)[40];', 'return e;')}\n}}",
    ),
    "returned-reference": tile(
        "extra = (&same(tile[0][0]))[t];", top="__device__ float& same(float& e) { return e; }"
    ),
    "helper-named-atomic": tile(
        "extra = atomicPeek(&tile[0][0], t);",
        top="__device__ float atomicPeek(float* p, int k) { return p[k]; }",
    ),
    "overload-of-atomic": tile(
        "extra = atomicAdd(&tile[0][0], t, t);",
        top="__device__ float atomicAdd(float* p, int k, int) { return p[k]; }",
    ),
    "chosen-element": tile("extra = (&(n > 0 ? tile[0][0] : tile[0][1]))[t / 2];"),
    "comma": tile("extra = (&(extra, tile[0][0]))[t];"),
    "assigned-element": tile("if (t == 0) extra = (&(tile[0][0] = 1))[40];"),
    "wide-reference": tile("if (t == 0) extra = reinterpret_cast<float4&>(tile[1][0]).w;"),
    "rare-vector": tile("if (n == 7777 && t == 0) extra = reinterpret_cast<float4&>(tile[1][0]).w;"),
    "wide-pointer": tile("if (x < 8) extra = reinterpret_cast<float4*>(&tile[y][0])[x].w;"),
    "row-pointer": tile("float* row = tile[0]; extra = row[t];"),
    "range-for": tile("if (t == 0) for (auto& row : tile) extra += sizeof(row);"),
    "lambda": tile("auto at = [&](int k) { return ((float*)tile)[k]; }; extra = at(t);"),
    "lambda-by-reference": tile("auto at = [&](float& e) { return (&e)[t]; }; extra = at(tile[0][0]);"),
    "local-class": tile(
        "struct Peek { static __device__ float at(int k) { return ((float*)tile)[k]; } };extra = Peek::at(t);"
    ),
    "constructor": tile(
        "View view(tile[0][0]); extra = view.first[t];",
        top="struct View { float* first; __device__ View(float& e) : first(&e) {} };",
    ),
    "conversion": tile(
        "View view = tile[0][0]; extra = view.first[t];",
        top="struct View { const float* first; __device__ View(const float& e) : first(&e) {} };",
    ),
    "parameter-pack": tile(
        "extra = peek(tile[0][0]);",
        top="template <class... T> __device__ float peek(T&&... e) { return (0 + ... + (&e)[40]); }",
    ),
    "explicit-reference-type": tile(
        "extra = peek<float&>(tile[0][0]);",
        top="template <class T> __device__ float peek(T e) { return (&e)[40]; }",
    ),
    "captured-element": tile("auto at = [&e = tile[0][0]](int k) { return (&e)[k]; }; extra = at(t);"),
    "address-in-assembly": tile('asm("ld.f32 %0, [%1+160];" : "=f"(extra) : "l"(&tile[0][0]));'),
    "wider-second-launch": tile(
        "extra = tile[0][threadIdx.x];",
        launch="flip<<<1, dim3(32, 32)>>>(in, out, n); flip<<<1, 64>>>(in, out, n);",
    ),
    "counter-after-its-loop": tile("int k; for (k = 0; k < 32; ++k) extra += 1; extra += tile[0][k];"),
    "counter-moved-in-its-loop": tile("for (int k = 0; k < 32; ++k) { k += 40; extra += tile[0][k]; }"),
    "narrow-index-wraps": tile("unsigned char c = x - 1; extra = tile[0][c];"),
    "unsigned-remainder": tile("extra = tile[0][(threadIdx.x - 1) % 64];"),
    "aggregate": tile("Ref ref{tile[0][0]}; extra = (&ref.e)[t];", top="struct Ref { float& e; };"),
    "first-row": tile("extra = tile[0][t];"),
    "row-in-variable": tile("int zero = n - n; extra = tile[zero][t];"),
    "pairs-of-rows": tile("extra = tile[y & ~1][x + 32];"),
    "end-of-row-above": tile("if (y > 0) extra = tile[y][x - 1];"),
    "long-loop": tile("if (y < 31) for (int k = 0; k < 64; ++k) extra += tile[y][k];"),
    "guard-of-this-build": tile(either("", "if (x < 31)") + "\nextra = tile[y / 2][x + 1];"),
    "guard-then-change": tile("int c = x; if (c < 16) { c += 32; extra = tile[0][c]; }"),
    "discarded-arm": tile(f"if constexpr (D > 1) {FLAT}", head="template <int D>", launch=launch_of(1)),
    "global-in-helper": tile(
        top=f"{GLOBAL}\n__device__ float peek(int t) {{ return ((float*)tile)[t]; }}", declaration=""
    ),
    "global-in-template": tile(
        top=f"{GLOBAL}\ntemplate <class T> __device__ T peek() {{ return *(T*)tile; }}", declaration=""
    ),
    "global-in-other-kernel": tile(
        top=GLOBAL + "\n" + either("__global__ void other(float* v) { *v = ((float*)tile)[40]; }"),
        declaration="",
    ),
    "global-in-default-argument": tile(
        top=f"{GLOBAL}\n__device__ int bytes(int all = sizeof(tile)) {{ return all; }}", declaration=""
    ),
    "full-in-other-instance": planes(launch_of(1) + launch_of(11)),
    "explicit-instance": planes(launch_of(1))
    + "template __global__ void flip<11>(const float*, float*, int);\n",
    "extent-is-an-argument": tile(
        "extra = sizeof(Row);",
        top="#define DECLARE(w) __shared__ float tile[32][w]; typedef float Row[w]",
        declaration="DECLARE(32);",
    ),
}

# Padding would do harm here too, but a swizzle keeps the size.
ONLY_SWIZZLES = {
    "instance-in-other-branch": planes(either(launch_of(11), launch_of(1))),
    "dynamic-takes-the-rest": tile(DYNAMIC, launch="flip<<<1, dim3(32, 32), 45056>>>(in, out, n);"),
    "dynamic-in-other-branch": tile(
        DYNAMIC,
        launch=either(
            "flip<<<1, dim3(32, 32), 45056>>>(in, out, n);", "flip<<<1, dim3(32, 32), 4096>>>(in, out, n);"
        ),
    ),
}

DOUBTFUL_PADDINGS = {
    "column-from-caller": tile("for (int k = 0; k < n; ++k) extra += tile[x][k];"),
    "column-from-data": tile("extra = tile[y][(int)in[t]];"),
    "index-changed-in-other-branch": tile("int c = x;\n" + either("c += 32;") + "\nextra = tile[y / 2][c];"),
    "bound-of-this-build": tile(
        "for (int k = 0; k < SPAN; ++k) extra += tile[y / 2][k];",
        top=either("#define SPAN 64", "#define SPAN 4"),
    ),
    "rows-of-this-build": tile(
        top="#ifndef ROWS\n#define ROWS 32\n#endif", declaration="__shared__ float tile[ROWS][32];"
    ),
    "type-of-this-build": tile(
        top=either("typedef double real;", "typedef float real;"),
        declaration="__shared__ real tile[192][32];",
    ),
    "more-in-other-branch": tile(either("__shared__ float more[11264]; more[t] = 1; extra = more[t ^ 1];")),
    "more-in-helper-of-other-branch": tile(
        either("extra = stage(t);"),
        top="__device__ float stage(int t) { __shared__ float s[11264]; s[t] = 1; return s[t ^ 1]; }",
    ),
    "depth-of-this-build": planes(launch_of("DEPTH"), top=either("#define DEPTH 11", "#define DEPTH 1")),
    "launcher-template": planes(launch_of(1))
    + f"template <int E> void start(const float* in, float* out, int n) {{ {launch_of('E')} }}\n",
    "dynamic-of-any-size": tile(DYNAMIC, launch="flip<<<1, dim3(32, 32), 4096 + n % 2 * 4>>>(in, out, n);"),
    "launch-in-other-branch": tile(
        launch=either("flip<<<1, dim3(64, 16)>>>(in, out, n);", "flip<<<1, dim3(32, 32)>>>(in, out, n);")
    ),
    "cooperative-launch": tile(
        launch="void* all[] = {&in, &out, &n};\n"
        "cudaLaunchCooperativeKernel((void*)flip, 216, dim3(32, 32), all);"
    ),
}

ORDINARY_PADDINGS = {
    "plain": tile(),
    "no-launch": tile(launch=""),
    "whole-file-in-a-branch": f"#ifndef NO_GPU\n{tile()}#endif\n",
    "unrelated-branch": tile(either("extra = 1;", "extra = 2;")),
    "element-in-both-branches": tile(either("extra += tile[y][x] * 2;", "extra += tile[y][x];")),
    "printed-element": tile(either('if (t == 0) printf("%f %d", tile[0][1], x);'), top="#include <cstdio>"),
    "accessor-macro": tile("extra = AT(y, x);", top="#define AT(r, c) tile[r][c]"),
    "atomic": tile("atomicAdd(&tile[y][x], 1.0f);"),
    "helper-by-value": tile(
        "extra = twice(tile[y][x]);", top="__device__ float twice(float e) { return 2 * e; }"
    ),
    "helper-by-reference": tile(
        "bump(tile[y][x]);", top="template <class T> __device__ void bump(T& e) { e += 1; }"
    ),
    "reference": tile("float& own = tile[y][x]; own *= 2;"),
    "size-of-element": tile("extra = sizeof(tile[0][0]);"),
    "first-row": tile("extra = tile[0][x];"),
    "stepped-loop": tile("for (int k = 0; k < 32; k += 8) extra += tile[y][x / 4 + k];"),
    "counter-declared-earlier": tile(
        "int k; for (k = 0; k < 4; ++k) extra += tile[y][k]; for (k = 3; k >= 0; --k) extra += tile[y][k];"
    ),
    "dependent-type": tile(
        head="template <class T>", declaration="__shared__ T tile[32][32];", launch=launch_of("float")
    ),
    "launch-by-pointer": tile(launch="auto kernel = flip; kernel<<<1, dim3(32, 32)>>>(in, out, n);"),
    "block-stride-loop": tile("for (int k = x; k < 32; k += blockDim.x) extra += tile[y][k];"),
    "halving-loop": tile("for (int k = 16; k > 0; k /= 2) if (x < k) extra += tile[y][x + k];"),
    "guarded-neighbours": tile("if (x > 0 && x < 31) extra = tile[y][x - 1] + tile[y][x + 1];"),
    "remainder-and-mask": tile("extra = tile[t / 32][t % 32] + tile[y][(x + n) & 31];"),
    "constant-argument": tile(
        "for (int k = 0; k < n; ++k) extra += tile[y][k];", launch="flip<<<1, dim3(32, 32)>>>(in, out, 4);"
    ),
    "named-extents": tile(
        top="constexpr int kSide = 32;", declaration="__shared__ float tile[kSide][kSide];"
    ),
    "global": tile(top=GLOBAL, declaration=""),
    "two-instances": planes(launch_of(1) + launch_of(2)),
    "some-dynamic": tile(DYNAMIC, launch="flip<<<1, dim3(32, 32), 4096>>>(in, out, n);"),
}

LAUNCH = "scale<<<(n + 255) / 256, 256>>>(v, n);"
ON_STREAM = "scale<<<(n + 255) / 256, 256, 0, stream>>>(v, n);"
ALLOCATE = "cudaMallocManaged(&v, n * sizeof(float));"


def managed(launch: str = LAUNCH, *, top: str = "", allocation: str = ALLOCATE) -> str:
    return f"""{top}
__global__ void scale(float* v, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}}
void other();
void run(int n, bool wanted) {{
  float* v;
{allocation}
  for (int i = 0; i < n; ++i) v[i] = 1.0f;
{launch}
}}
"""


HARMFUL_PREFETCHES = {
    "if-in-other-branch": managed(either("if (wanted)") + "\n" + LAUNCH),
    "if-in-this-branch": managed(either("", "if (wanted)") + "\n" + LAUNCH),
    "else-in-other-branch": managed(either("if (wanted) other(); else") + "\n" + LAUNCH),
    "loop-in-other-branch": managed(either("for (int k = 0; k < 3; ++k)") + "\n" + LAUNCH),
    "else-that-follows": managed(f"if (wanted) {LAUNCH}\n" + either("else other();")),
    "if-in-macro": managed(f"MAYBE {LAUNCH}", top=either("#define MAYBE if (wanted)", "#define MAYBE")),
    "if-in-macro-call": managed(
        f"WHEN(wanted)\n{LAUNCH}", top=either("#define WHEN(c) if (c)", "#define WHEN(c)")
    ),
    "launch-is-an-argument": managed(
        f"RUN({LAUNCH})",
        top=either("#define RUN(...) if (wanted) __VA_ARGS__", "#define RUN(...) __VA_ARGS__"),
    ),
    "pragma-in-other-branch": managed(either("#pragma omp single") + "\n" + LAUNCH),
    "pragma-on-two-lines": managed(
        f"#pragma omp parallel for \\\n  num_threads(1)\nfor (int k = 0; k < 3; ++k) {LAUNCH}"
    ),
    "other-allocator": managed(allocation=either("cudaMallocHost(&v, n * sizeof(float));", ALLOCATE)),
    "allocator-is-renamed": managed(top=either("#define cudaMallocManaged hipMallocManaged")),
    "size-of-this-build": managed(
        allocation=either("v = nullptr;", "size_t bytes = n * sizeof(float);\ncudaMallocManaged(&v, bytes);")
    ),
    "size-has-an-effect": managed(
        allocation="int taken = n; cudaMallocManaged(&v, taken++ * sizeof(float));"
    ),
    "divisor-changes-by-pointer": managed(
        "*alias = 0;\n" + LAUNCH,
        allocation="int parts = 1, *alias = &parts; cudaMallocManaged(&v, n * sizeof(float) / parts);",
    ),
    "divisor-changes-in-lambda": managed(
        "clear();\n" + LAUNCH,
        allocation="int parts = 1; auto clear = [&] { parts = 0; };"
        "cudaMallocManaged(&v, n * sizeof(float) / parts);",
    ),
    "divisor-changes-in-other-branch": managed(
        either("parts = 0;") + "\n" + LAUNCH,
        allocation="int parts = 1; cudaMallocManaged(&v, n * sizeof(float) / parts);",
    ),
    "stream-made-in-the-loop": managed(
        f"cudaStream_t stream;\nfor (int k = 0; k < 3; ++k) {{ cudaStreamCreate(&stream); {ON_STREAM} }}"
    ),
    "stream-is-captured": managed(
        "cudaStream_t stream; cudaStreamCreate(&stream);\n"
        f"cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);\n{ON_STREAM}"
    ),
    "device-changes-in-the-loop": managed(f"for (int k = 0; k < 2; ++k) {{ cudaSetDevice(k); {LAUNCH} }}"),
}

ORDINARY_PREFETCHES = {
    "plain": managed(),
    "without-braces": managed(f"  if (wanted)\n    {LAUNCH}\n  else\n    other();"),
    "more-on-the-line": managed(f"  if (wanted)\n    {LAUNCH} other();"),
    "after-a-branch": managed(either("other();") + "\n" + LAUNCH),
    "inside-a-branch": managed(either("other();", LAUNCH)),
    "checked-in-some-builds": managed(
        top=either("#define CHECK(c) if (c) return", "#define CHECK(c) c"),
        allocation=f"CHECK({ALLOCATE[:-1]});",
    ),
    "names-are-taken": managed(
        "int device = 1, canPrefetch = 0;\ncudaSetDevice(device + canPrefetch);\n" + LAUNCH
    ),
    "on-a-stream": managed(f"cudaStream_t stream; cudaStreamCreate(&stream);\n{ON_STREAM}"),
    "cleared-afterwards": managed(LAUNCH + "\ncudaFree(v);\nv = nullptr;"),
}


class SafeFixesTest(ProjectTest):
    maxDiff = None

    def check_offers(self, check: str, cases: Mapping[str, str], expected: str) -> None:
        for name, text in cases.items():
            self.write(f"{name}.cu", text)
        outcome = self.lint_json(f"--select={check}")
        self.assertNotIn("compile error", outcome.err)
        offers: dict[str, set[str]] = {}
        for finding in outcome.findings:
            offer = NONE if not finding["fix"] else SAFE if finding["fix"]["safe"] else UNSAFE
            offers.setdefault(finding["file"].removesuffix(".cu"), set()).add(offer)
        self.assertEqual({name: offers.get(name) for name in cases if offers.get(name) != {expected}}, {})

    def check_fixed(self, check: str, cases: Mapping[str, str]) -> None:
        self.check_offers(check, cases, SAFE)
        self.assertEqual(self.checks(f"--select={check}", "--fix"), [])

    def test_paddings_that_would_do_harm_are_not_offered(self):
        self.check_offers("bank-conflict", HARMFUL_PADDINGS, NONE)

    def test_a_swizzle_stands_in_where_only_growth_would_do_harm(self):
        self.check_offers("bank-conflict", ONLY_SWIZZLES, UNSAFE)
        titles = {each["fix"]["title"] for each in self.lint_json("--select=bank-conflict").findings}
        self.assertEqual(titles, {"swizzle the indices of 'tile'"})

    def test_paddings_that_might_do_harm_are_unsafe(self):
        self.check_offers("bank-conflict", DOUBTFUL_PADDINGS, UNSAFE)

    def test_ordinary_paddings_are_made(self):
        self.check_fixed("bank-conflict", ORDINARY_PADDINGS)

    def test_prefetches_that_would_do_harm_are_not_offered(self):
        self.check_offers("missing-prefetch", HARMFUL_PREFETCHES, NONE)

    def test_ordinary_prefetches_are_made(self):
        self.check_fixed("missing-prefetch", ORDINARY_PREFETCHES)
        self.assertIn("(v, n); } other();", (self.root / "more-on-the-line.cu").read_text())

    def test_a_harmful_padding_is_not_advised(self):
        self.write("k.cu", HARMFUL_PADDINGS["wide-pointer"])
        [finding] = self.lint_json("--select=bank-conflict").findings
        self.assertNotIn("pad", finding["message"])
        self.assertIn("no fix: k.cu:8 uses 'tile' in a way that the change could break", finding["details"])

    def test_two_paddings_that_fit_only_one_by_one(self):
        declaration = "__shared__ float tile[189][32], twin[189][32]; twin[threadIdx.y][threadIdx.x] = 1;"
        file = self.write("k.cu", tile("extra = twin[x][y];", declaration=declaration))
        self.assertIn("\n1 fixable with --fix.", self.lint().err)
        self.lint("--fix")
        self.assertEqual(file.read_text().count("32 + 1"), 1)

    def test_a_prefetch_does_not_hide_a_missing_wait(self):
        self.write("k.cu", managed(LAUNCH + "\nfor (int i = 0; i < n; ++i) wanted |= v[i] > 0;"))
        self.assertIn(("k.cu", "missing-sync"), self.checks("--fix"))


class OtherFilesTest(ProjectTest):
    def split(self, text: str, folder: str = ".") -> str:
        """Puts the kernel into a header, and returns that."""
        kernel, _, launch = text.partition("void launch")
        self.write(f"{folder}/tile.cuh", kernel)
        self.write("a.cu", f'#include "{folder}/tile.cuh"\nvoid launch{launch}')
        return kernel

    def includer(self, name: str, body: str, header: str = "tile.cuh") -> None:
        self.write(
            name, f'#include "{header}"\nvoid more(const float* in, float* out, int n) {{\n{body}\n}}\n'
        )

    def test_an_includer_that_has_no_room_rules_the_fix_out(self):
        kernel = self.split(planes(launch_of(1)), "include")
        self.includer("far/away/b.cu", launch_of(11), "../../include/tile.cuh")
        for paths in (["a.cu"], ["."], ["include/tile.cuh"]):
            for options in ([], ["--fix", "--unsafe-fixes"]):
                outcome = self.lint(*paths, *options)
                self.assertNotIn("fixable", outcome.err)
                self.assertNotIn("pad its rows", outcome.out)
                self.assertEqual((self.root / "include/tile.cuh").read_text(), kernel)
        self.assertIn("the fix was withdrawn: 'far/away/b.cu' uses 'flip' too", self.lint("a.cu").out)

    def test_includers_that_agree_keep_the_fix(self):
        self.split(planes(launch_of(1)))
        self.includer("b.cu", launch_of(2))
        self.includer("c.cu", "")
        self.assertEqual(self.lint("--fix").status, 0)

    def test_an_includer_may_use_a_global_array(self):
        kernel = self.split(tile(top=GLOBAL, declaration=""))
        self.write(
            "b.cu", '#include "tile.cuh"\n__global__ void peek(float* v) { *v = ((float*)tile)[40]; }\n'
        )
        self.lint("--fix", "--unsafe-fixes", "a.cu")
        self.assertEqual((self.root / "tile.cuh").read_text(), kernel)

    def test_an_includer_may_choose_the_extents(self):
        kernel = self.split(tile(declaration="__shared__ float tile[ROWS][32];"))
        self.write("a.cu", "#define ROWS 32\n" + (self.root / "a.cu").read_text())
        self.write("b.cu", '#define ROWS 384\n#include "tile.cuh"\n')
        self.lint("--fix", "--unsafe-fixes", "a.cu")
        self.assertEqual((self.root / "tile.cuh").read_text(), kernel)

    def test_a_neighbour_may_launch_through_a_prototype(self):
        text = ORDINARY_PADDINGS["some-dynamic"]
        file = self.write("a.cu", text)
        self.write(
            "b.cu",
            "__global__ void flip(const float*, float*, int);\n"
            "void more(float* v) { flip<<<1, dim3(32, 32), 45056>>>(v, v, 0); }\n",
        )
        self.lint("--fix", "a.cu")
        self.assertEqual(file.read_text(), text)

    def test_a_neighbour_with_its_own_kernel_of_that_name_is_no_user(self):
        self.write("a.cu", tile())
        self.write("b.cu", HARMFUL_PADDINGS["size"])
        self.assertEqual(self.lint("--fix", "a.cu").status, 0)


RUNTIME = """
#include <cstdio>
#include <cstdlib>
static cudaError_t last = cudaSuccess;
static int isAble, doesFail, prefetches;
static cudaError_t takeError() { cudaError_t was = last; last = cudaSuccess; return was; }
static cudaError_t prefetch(const void*, size_t, ...) {
  ++prefetches;
  return isAble && !doesFail ? cudaSuccess : last = cudaErrorInvalidValue;
}
#define cudaGetLastError takeError
#define cudaPeekAtLastError() last
#define cudaGetDevice(device) (*(device) = 3)
#define cudaDeviceGetAttribute(value, what, device) \\
  (*(value) = isAble && (what) == cudaDevAttrConcurrentManagedAccess && (device) == 3)
#define cudaMemPrefetchAsync prefetch
int main(int, char** words) {
  isAble = atoi(words[1]), doesFail = atoi(words[2]), last = cudaError_t(atoi(words[3]));
  float* v = nullptr;
  int n = 1;
INSERTED
  printf("%d %d", prefetches, int(takeError()));
}
"""


class PrefetchAtRunTimeTest(ProjectTest):
    @needs_toolkit
    def test_it_runs_only_where_it_can_and_leaves_the_last_error_alone(self):
        self.write("k.cu", managed())
        [finding] = self.lint_json("--select=missing-prefetch").findings
        [edit] = finding["fix"]["edits"]
        source = self.write(
            "run.cpp", "#include <cuda_runtime.h>\n" + RUNTIME.replace("INSERTED", edit["text"])
        )
        subprocess.run([f"{TOOLKIT}/bin/nvcc", "--cudart=none", source, "-o", self.root / "run"], check=True)
        for state, expected in {"1 0 0": "1 0", "0 0 0": "0 0", "1 1 0": "1 0", "1 0 9": "0 9"}.items():
            done = subprocess.run(
                [self.root / "run", *state.split()], capture_output=True, text=True, check=True
            )
            self.assertEqual(done.stdout, expected, state)
