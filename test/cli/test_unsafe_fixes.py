"""An unsafe fix guesses at what was meant, but only in code that it understands throughout."""

from harness import ProjectTest

INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;"
COVER = "k<<<(n + 255) / 256, 256>>>(in, out, n);"
ODD = "k<<<(n + 99) / 100, 100>>>(in, out, n);"
SERIAL = "k<<<1, 1>>>(in, out, 1 << 20);"
SQUARE = "k<<<dim3((n + 31) / 32, (n + 31) / 32), dim3(32, 32)>>>(in, out, n);"


def program(body: str, launch: str, top: str = "") -> str:
    return (
        f"{top}\n__global__ void k(const float* in, float* out, int n) {{\n{body}\n}}\n"
        f"void run(float* in, float* out, int n) {{\n{launch}\n}}\n"
    )


def elsewhere(code: str) -> str:
    return f"\n#ifdef OTHER\n{code}\n#endif\n"


def block_sum(load: str, step: str = "s[t] += s[t + d];") -> str:
    body = f"""{INDEX}
__shared__ float s[256];
int t = threadIdx.x;
s[t] = {load};
for (int d = 128; d > 0; d /= 2) {{ __syncthreads(); if (t < d) {{ {step} }} }}
if (t == 0) atomicAdd(out, s[0]);"""
    return program(body, COVER)


def warp_fold(step: str) -> str:
    helper = f"__device__ float fold(float v) {{ for (int d = 1; d < 32; d *= 2) v = {step}; return v; }}"
    return program(
        f"{INDEX}\nfloat v = fold(in[i]);\nif (threadIdx.x % 32 == 0) atomicAdd(out, v);", COVER, helper
    )


def columns(more: str = "", launch: str = SQUARE, top: str = "") -> str:
    body = f"{INDEX}\nint j = blockIdx.y * blockDim.y + threadIdx.y;\n"
    body += f"if (i < n && j < n) out[i * n + j] = 1{more};"
    return program(body, launch, top)


def totals(turn: str = "", launch: str = COVER, before: str = "") -> str:
    loop = f"for (int r = 0; r < n; ++r) {{\nout[i] += in[r * n + i];\n{turn}\n}}"
    return program(f"{INDEX}\nif (i >= n) return;\n{before}\n{loop}", launch)


def chunks(value: str) -> str:
    loop = f"for (int c = 0; c < 64; c++) {{ int at = i * 64 + c; if (at < n) out[at] = {value}; }}"
    return program(f"{INDEX}\n{loop}", "k<<<256, 256>>>(in, out, 1 << 22);")


def reversal(test: str, before: str = "") -> str:
    body = f"__shared__ float s[256];\nint t = threadIdx.x;\n{before}\n"
    body += f"if ({test}) {{\ns[t] = in[t];\nout[t] = s[t ^ 32];\n}}"
    return program(body, "k<<<1, 256>>>(in, out, n);")


def narrow(more: str) -> str:
    return f"""#include <cstdio>
__global__ void k(float* v, size_t n) {{
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
  {more}
}}
void run(float* v, size_t n) {{ k<<<(n + 255) / 256, 256>>>(v, n); }}
"""


COPY = f"{INDEX}\nout[i] = in[i];"
GUARDED = f"{INDEX}\nif (i < n) out[i] = in[i];"
NEIGHBOUR = "__shfl_xor_sync(~0u, v, d)"

# For each check: the programs that keep their fix, and those in which it would do harm.
CASES = {
    "missing-bounds-check": (
        [
            program(COPY, COVER + "k<<<4, 256>>>(in, out, 1024);"),
            program(COPY + elsewhere('printf("%d", i);'), COVER),
            program(
                f"{INDEX}\nout[i] = twice(in[i]);", COVER, "__device__ float twice(float v) { return 2 * v; }"
            ),
            block_sum("in[i]"),
            block_sum("in[i] * in[i]"),
            warp_fold(f"v + {NEIGHBOUR}"),
        ],
        [
            program(COPY, COVER + "k<<<8, 256>>>(in, out, 3);"),
            program(COPY, COVER + elsewhere("k<<<8, 256>>>(in, out, 3);")),
            program(COPY + elsewhere("__syncthreads();"), COVER),
            program(f"{INDEX}\nout[i] = scan(in[i]);", COVER, "__device__ float scan(float);"),
            program(COPY + "\nif (i == n) out[0] = -1;", COVER),
            program(
                f"{INDEX}\nint all = __syncthreads_and(in[i] > 0);\n"
                "if (threadIdx.x == 0) atomicAdd(out, all);",
                COVER,
            ),
            block_sum("in[i] + 1"),
            block_sum("expf(in[i])"),
            block_sum("in[i]", "s[t] *= s[t + d];"),
            block_sum("in[i]", "if (s[t + d] < s[t]) s[t] = s[t + d];"),
            warp_fold(f"fmaxf(v, {NEIGHBOUR})"),
            warp_fold(f"v * {NEIGHBOUR}"),
        ],
    ),
    "block-size": (
        [
            program(GUARDED, ODD),
            program(f"{INDEX}\nif (i >= n) return;\nout[i] = in[i];", ODD),
            program(f"{INDEX}\nfor (int j = i; j < n; j += blockDim.x * gridDim.x) out[j] = in[j];", ODD),
        ],
        [
            program(f"{INDEX}\nif (i < n) out[i] = in[i] / blockDim.x;", ODD),
            program(f"{INDEX}\nif (i < n) out[i] = in[i] * gridDim.x;", ODD),
            program(f"{INDEX}\ndim3 size = blockDim;\nif (i < n) out[i] = size.x;", ODD),
            program(GUARDED + elsewhere("if (i < n) out[i] += threadIdx.x;"), ODD),
        ],
    ),
    "low-parallelism": (
        [
            program("for (int j = 0; j < n; ++j) out[j] = sqrtf(in[j]);", SERIAL),
            program("for (int j = 0; j < n; ++j) { assert(in); out[j] = 1; }", SERIAL, "#include <cassert>"),
            program(
                "for (int j = 0; j < n; ++j) out[j] = square(in[j]);",
                SERIAL,
                "__device__ float square(float v) { float r = v; r *= v; return r; }",
            ),
        ],
        [
            program(
                "Ticket ticket{};\nfor (int j = 0; j < n; ++j) out[j] = ticket.take();",
                SERIAL,
                "struct Ticket { int next; __device__ int take() { return next++; } };",
            ),
            program(
                "for (int j = 0; j < n; ++j) out[j] = take();",
                SERIAL,
                "__device__ int next;\n__device__ int take() { return next++; }",
            ),
            program("const float* last = out - 1;\nfor (int j = 0; j < n; ++j) out[j] = last[j];", SERIAL),
            program("for (int j = 0; j < n; ++j) out[j / 2] = in[j];", SERIAL),
            program(
                "for (int j = 0; j < n; ++j) {\nout[j] = in[j];"
                + elsewhere("if (j) out[j] += out[j - 1];")
                + "}",
                SERIAL,
            ),
        ],
    ),
    "out-of-bounds": (
        [
            program(
                "float a[8];\nfor (int j = 0; j <= 8; ++j) a[j] = in[j];\nout[0] = a[n & 7];",
                "k<<<1, 1>>>(in, out, n);",
            )
        ],
        [
            program(
                "float a[8];\nfor (int j = 1; j <= 8; ++j) a[j] = in[j];\nout[0] = a[n & 7];",
                "k<<<1, 1>>>(in, out, n);",
            ),
            program(
                "float a[8], ends[9];\nfor (int j = 0; j <= 8; ++j) {\nends[j] = j;\na[j] = in[j];\n}\n"
                "out[0] = a[n & 7] + ends[n & 8];",
                "k<<<1, 1>>>(in, out, n);",
            ),
        ],
    ),
    "incomplete-coverage": (
        [program(GUARDED, "int blocks = n / 256;\nk<<<blocks, 256>>>(in, out, n);")],
        [
            program(
                GUARDED,
                "int blocks = n / 256;\nk<<<blocks, 256>>>(in, out, n);" + elsewhere("finish(blocks * 256);"),
            )
        ],
    ),
    "uncoalesced-access": (
        [columns(), chunks("in[at]"), chunks("i")],
        [
            columns(launch=SQUARE + elsewhere("k<<<dim3(n, 1), dim3(1, 1024)>>>(in, out, n);")),
            columns(elsewhere("+ threadIdx.x")),
            columns(" + dim3(blockIdx).x"),
            chunks("i + threadIdx.x"),
        ],
    ),
    "global-accumulation": (
        [totals()],
        [
            totals(launch="k<<<(n + 255) / 256, 256>>>(out, out, n);"),
            totals("if (*own > 9) break;", before="const float* own = out + i;"),
            totals(elsewhere("if (out[i] > 9) return;")),
        ],
    ),
    "data-race": (
        [reversal("n > 0")],
        [
            reversal("isOn", "bool isOn = false;\nif (t < n) isOn = true;"),
            reversal("n > 0", elsewhere("if (t > 63) n = 0;")),
        ],
    ),
    "index-overflow": ([narrow("")], [narrow('if (n == 1) printf("%u", i);')]),
    "double-promotion": (
        [program("out[0] = in[0] * 0.1;", "")],
        [
            program("double exact = in[0] * 0.1;\nout[0] = exact - 0.1f;", ""),
            "#ifdef OTHER\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
            "__global__ void k(real* v) { v[0] = v[0] * 0.1; }\n",
            "template <class T> __global__ void k(T* v) { v[0] = v[0] * 0.1; }\n"
            "void run(float* a, double* b) { k<<<1, 1>>>(a); k<<<1, 1>>>(b); }\n",
        ],
    ),
}


class UnsafeFixesTest(ProjectTest):
    maxDiff = None

    def test_only_what_is_understood_gets_a_fix(self):
        expected = {}
        for check, (ordinary, harmful) in CASES.items():
            for kind, programs in (("ordinary", ordinary), ("harmful", harmful)):
                for number, text in enumerate(programs):
                    self.write(f"{check}/{kind}{number}.cu", text)
                    expected[f"{check}/{kind}{number}.cu"] = kind == "ordinary"
        outcome = self.lint_json("--extend-select=double-promotion")
        self.assertNotIn("compile error", outcome.err)
        has_fix: dict[str, bool] = {}
        for finding in outcome.findings:
            if finding["file"].startswith(finding["check"] + "/"):
                has_fix[finding["file"]] = has_fix.get(finding["file"], False) or bool(finding["fix"])
        self.assertEqual(
            {file: has_fix.get(file) for file in expected if has_fix.get(file) != expected[file]}, {}
        )

    def fixed(self, text):
        file = self.write("k.cu", text)
        self.lint("--fix", "--unsafe-fixes", "--select=block-size")
        return file.read_text()

    def test_threads_that_pass_no_guard_keep_their_number(self):
        text = self.fixed(program(f"{INDEX}\nif (i < n) out[i] = in[i];\natomicAdd((int*)in, 1);", ODD))
        self.assertIn("if (i >= count) return;", text)
        self.assertIn("(in, out, n, ((n + 99) / 100) * 100);", text)

    def test_a_size_that_another_build_reads_keeps_its_value(self):
        launch = "const int size = 100;\nk<<<(n + size - 1) / size, size>>>(in, out, n);"
        text = self.fixed(program(GUARDED, launch + elsewhere("*out = size;")))
        self.assertIn("const int size = 100;\nk<<<(n + 127) / 128, 128>>>", text)

    def test_one_thread_blocks_stay_if_lanes_would_then_store_far_apart(self):
        text = program(
            "int i = blockIdx.x;\nfor (int j = 0; j < 72; j++) out[72 * i + j] = in[72 * i + 71 - j];",
            "k<<<n, 1>>>(in, out, n);",
        )
        self.assertEqual(self.fixed(text), text)

    def test_advice_does_not_urge_what_the_fix_refuses(self):
        self.write("size.cu", CASES["block-size"][1][0])
        self.write("loop.cu", CASES["out-of-bounds"][1][0])
        out = self.lint().out
        self.assertIn("such as 128, and adapt the kernel to it", out)
        self.assertIn("one past the end: indices start at 0", out)
        self.assertIn("no fix: 'j' does not start at 0", out)
