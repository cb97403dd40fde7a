"""Inputs that could take for ever, or all memory, get a clear answer and cost no other file."""

import os
import random

from cli.programs import CLEAN, ENDLESS, RACY
from harness import ProjectTest


def kernel(body, before="", launch="<<<2, 64>>>"):
    return (
        f"{before}\n__global__ void k(int* out, int n) {{\n{body}\n}}\n"
        f"void run(int* out, int n) {{ k{launch}(out, n); }}\n"
    )


STORE = "out[blockIdx.x * blockDim.x + threadIdx.x]"
DOUBLING_CALLS = "__device__ int f0(int x) { return x * x + 1; }\n" + "".join(
    f"__device__ int f{i}(int x) {{ return f{i - 1}(x) + f{i - 1}(x + 1); }}\n" for i in range(1, 41)
)
DOUBLING_HOST_CALLS = "void h0(int* p) { k<<<1, 32>>>(p, 1); }\n" + "".join(
    f"void h{i}(int* p) {{ h{i - 1}(p); h{i - 1}(p + 1); }}\n" for i in range(1, 41)
)
DOUBLING_MACROS = "#define M0 n += 1;\n" + "".join(f"#define M{i} M{i - 1} M{i - 1}\n" for i in range(1, 41))
DOUBLING_TEMPLATES = """
template <int D, long long I> __device__ int t(int x) {
  if constexpr (D == 0) return x; else return t<D - 1, 2 * I>(x) + t<D - 1, 2 * I + 1>(x);
}"""
DOUBLING_SIZE = "int size(int n) {\n" + "n = n * n + n / 3;\n" * 200 + "return n;\n}"
LONG_SUM = " + ".join(["n"] * 100_000)

# Each with what its answer must hold.
EXTREMES = {
    "an endless loop": (kernel(f"while (true) {STORE} += 1;"), "examined in part"),
    "an endless loop of barriers": (kernel("for (;;) __syncthreads();"), "1 kernel examined"),
    "an endless goto": (kernel(f"again: {STORE} += 1; goto again;"), "examined in part"),
    "an endless host loop": (CLEAN + "int main() { for (;;) run(nullptr, 1); }", "1 kernel examined"),
    "2^40 turns": (kernel(f"for (long long i = 0; i < 1LL << 40; ++i) {STORE} += 1;"), "1 kernel examined"),
    "nested loops": (
        kernel("".join(f"for (int i{d} = 0; i{d} < n; ++i{d})\n" for d in range(40)) + f"{STORE} += 1;"),
        "1 kernel examined",
    ),
    "the largest grid": (
        kernel("if (n == 0) out[0] = 0;", launch="<<<dim3(2147483647, 65535, 65535), 1024>>>"),
        "1 kernel examined",
    ),
    "a huge local array": (kernel(f"int a[1 << 28] = {{}}; a[n] = 1; {STORE} = a[threadIdx.x];"), "1 file"),
    "a huge memset": (kernel("memset(out, 0, 1ULL << 40);"), "1 kernel examined"),
    "recursion": (
        kernel(f"{STORE} = f(n);", "__device__ int f(int x) { return f(x) + f(x + 1); }"),
        "1 file",
    ),
    "host recursion": (CLEAN + "void f(float* p) { run(p, 1); f(p); f(p); }", "1 kernel examined"),
    "calls that double": (kernel(f"{STORE} = f40(n);", DOUBLING_CALLS), "[not-analyzed]"),
    "host calls that double": (kernel(f"{STORE} = n;") + DOUBLING_HOST_CALLS, "1 kernel examined"),
    "a size that doubles": (kernel(f"{STORE} = n;", DOUBLING_SIZE, "<<<size(n), 64>>>"), "1 kernel examined"),
    "an index that doubles": (
        kernel("n += threadIdx.x;\n" + "n = n * n + n / 3;\n" * 200 + "if (n < 9) out[n] = 0;"),
        "1 kernel examined",
    ),
    "macros that double": (kernel("M40", DOUBLING_MACROS), "limit"),
    "templates that double": (kernel(f"{STORE} = t<40, 0>(n);", DOUBLING_TEMPLATES), "limit"),
    "a 100,000-term expression": (
        kernel(f"{STORE} = {LONG_SUM};") + RACY.replace("run", "go"),
        "[data-race]",
    ),
    "a 100,000-term index": (kernel(f"out[threadIdx.x + {LONG_SUM}] = 1;"), "limit of 20,000 tokens"),
    "100,000 loads": (kernel(f"{STORE} = {' + '.join(f'out[{i}]' for i in range(100_000))};"), "1 file"),
    "a 100,000-term launch": (kernel(f"{STORE} = 1;", launch=f"<<<{LONG_SUM}, 64>>>"), "1 file"),
    "deep brackets": (kernel(f"{STORE} = {'(' * 100_000}n{')' * 100_000};"), "1 file"),
    "deep blocks": (kernel("if (n) {" * 20_000 + "}" * 20_000), "1 file"),
    "a long chain of else": (
        kernel("".join(f"if (n == {i}) {STORE} = {i}; else " for i in range(20_000)) + ";"),
        "limit of 5,000 scopes",
    ),
    "a file that includes itself twice": ('#include "a.cu"\n#include "a.cu"\n' + CLEAN, "1 file"),
    "a file that is cut off": (CLEAN[: CLEAN.index("2.0f")], "[not-analyzed]"),
    "random bytes": (random.Random(1).randbytes(100_000), "is a binary file"),
}


class LimitsTest(ProjectTest):
    def assert_only_a_failed(self, outcome, cause):
        self.assertEqual(outcome.status, 2)
        self.assertRegex(outcome.err, rf"error: .*a\.cu.*{cause}")
        self.assertRegex(outcome.out, r"b\.cu:.*\[data-race\]")

    def test_each_extreme_gets_an_answer_within_the_limits(self):
        for name, (source, answer) in EXTREMES.items():
            with self.subTest(name):
                outcome = self.lint(self.write("a.cu", source), "--format=concise", "--timeout=30")
                self.assertIn(answer, outcome.out + outcome.err)
                self.assertNotRegex(outcome.err, "the worker|allows more")

    def test_a_file_past_the_limit_on_size_is_refused(self):
        os.truncate(self.write("a.cu", CLEAN), 65 << 20)
        self.write("b.cu", RACY)
        self.assert_only_a_failed(self.lint(), "larger than the limit of 64 MiB")

    def test_a_file_that_takes_too_long_is_given_up(self):
        self.write("a.cu", ENDLESS)
        self.write("b.cu", RACY)
        self.assert_only_a_failed(self.lint("--timeout=3"), "more than 3 s")

    def test_a_file_that_needs_too_much_memory_is_given_up(self):
        self.write("a.cu", kernel("D(" * 40 + "n += 1;" + ")" * 40, "#define D(x) x x"))
        self.write("b.cu", RACY)
        self.assert_only_a_failed(self.lint("--memory-limit=150", "--no-cache"), "more than 150 MiB")

    def test_a_pipe_or_a_device_is_never_read(self):
        os.mkfifo(self.root / "pipe.h")
        self.write("a.cu", '#include "pipe.h"\n#include "/dev/zero"\n' + RACY)
        outcome = self.lint("a.cu", "--", "--options-file", "pipe.h")
        self.assertIn("[data-race]", outcome.out)
        self.assertIn("not a regular file", outcome.err)
