"""The config's `sizes`, which settle what the source leaves open."""

from harness import ProjectTest

ROWS = """\
__global__ void rope_rows(float* m, int stride) {
  const int row = blockIdx.x;
  m[row * stride + threadIdx.x] *= 2;
}
void rotate(float* m, long long tokens, long long head) { rope_rows<<<tokens, 32>>>(m, head); }
"""

ON_Y = """\
__global__ void mark(float* x) { x[size_t(blockIdx.y) * 32 + threadIdx.x] = 1; }
void run(float* x, int rows) { mark<<<dim3(1, rows), 32>>>(x); }
"""

UNGUARDED = """\
__global__ void clear(float* x, int n) { x[blockIdx.x * blockDim.x + threadIdx.x] = n; }
void run(int n) {
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<(n + 63) / 64, 64>>>(x, n);
  cudaFree(x);
}
"""

ALLOCATION = """\
float* make(int rows, int columns) {
  float* m;
  cudaMalloc(&m, rows * columns * sizeof(float));
  return m;
}
"""


class SizesTest(ProjectTest):
    def findings(self, source, sizes):
        self.write("k.cu", source)
        self.write(".cudalint.yaml", f"select: correctness, size-limit\nsizes: {sizes}\n")
        return [(finding["severity"], finding["check"]) for finding in self.lint_json("k.cu").findings]

    def test_ranges_turn_an_overflow_into_an_error_or_silence(self):
        self.assertEqual(self.findings(ROWS, "{}"), [("warning", "index-overflow")])
        large = '{"rope_*": {tokens: {max: 2000000}, stride: {min: 32, max: 4096}}}'
        self.assertEqual(self.findings(ROWS, large), [("error", "index-overflow")])
        self.assertEqual(self.findings(ROWS, large.replace("4096", "1024")), [])

    def test_they_hold_only_where_they_are_stated(self):
        small = "{tokens: {max: 1000}, head: {min: 32, max: 1000}}"
        self.assertEqual(self.findings(ROWS, f"{{rotate: {small}}}"), [])
        self.assertEqual(self.findings(ROWS, f"{{other: {small}}}"), [("warning", "index-overflow")])

    def test_a_limit_of_the_grid(self):
        self.assertEqual(self.findings(ON_Y, "{}"), [("advice", "size-limit")])
        self.assertEqual(self.findings(ON_Y, "{run: {rows: {max: 65535}}}"), [])
        self.assertEqual(self.findings(ON_Y, "{run: {rows: {max: 65536}}}"), [("error", "invalid-launch")])

    def test_a_byte_count_of_the_host(self):
        sizes = "{make: {rows: {max: 50000}, columns: {max: 50000}}}"
        self.assertEqual(self.findings(ALLOCATION, sizes), [("error", "index-overflow")])
        self.assertEqual(self.findings(ALLOCATION, sizes.replace("50000", "40000")), [])

    def test_a_multiple_makes_a_guard_needless(self):
        self.assertEqual(self.findings(UNGUARDED, "{}"), [("error", "missing-bounds-check")])
        self.assertEqual(self.findings(UNGUARDED, "{clear: {n: {multiple-of: 64}}}"), [])

    def test_mistakes_are_named(self):
        self.write("k.cu", ON_Y)
        for sizes, cause in {
            "{run: {rows: {max: 1e6}}}": "expected a whole number, not '1e6'",
            "{run: {rows: {most: 4}}}": "unknown key 'most'",
            "{run: {rows: {multiple-of: 0}}}": "'multiple-of' must be at least 1",
            "{run: {rows: {min: 9, max: 15, multiple-of: 8}}}": "no value of 'rows' meets all of this",
            "{run: {rows: 4}}": "expected a range",
        }.items():
            self.write(".cudalint.yaml", f"sizes: {sizes}\n")
            outcome = self.lint("k.cu")
            self.assertEqual(outcome.status, 2, sizes)
            self.assertIn(f".cudalint.yaml:1: {cause}", outcome.err)

    def test_they_are_shown(self):
        self.write(".cudalint.yaml", "sizes: {run: {rows: {max: 7}}}\n")
        self.assertRegex(self.lint("--show-config", ".").out, r"sizes:\s+run:\s+rows:\s+max: 7")
