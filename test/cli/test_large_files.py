"""Files with many kernels, or with headers full of templates."""

from harness import ProjectTest

SHIFT = """
__global__ void shift{number}(const float* in, float* out) {{
  __shared__ float tile[256];
  tile[threadIdx.x] = in[threadIdx.x * {number}];
  {barrier}
  out[threadIdx.x] = tile[255 - threadIdx.x];
}}
void launch{number}(const float* in, float* out) {{ shift{number}<<<1, 256>>>(in, out); }}
"""
TRAITS = """template <class Traits> __global__ void tuned(typename Traits::Element* out) {
  out[threadIdx.x] = Traits::make(Traits::kRows);
}
"""
PLAIN = (
    "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\nvoid run(int* out) { fill<<<1, 64>>>(out); }\n"
)
FILL_THEN_SUM = """template <int N> __global__ void fill(int* v) {
  static_assert(N != 3, "instantiated");
  v[threadIdx.x] = N;
}
template <int N> __global__ void sum(const int* v, int* total) { *total += N * v[threadIdx.x]; }
void run(int* total) {
  int* v;
  cudaMalloc(&v, 64 * sizeof(int));
  fill<3><<<1, 64>>>(v);
  sum<1><<<1, 64>>>(v, total);
  sum<2><<<1, 64>>>(v, total);
  cudaFree(v);
}
"""


class LargeFilesTest(ProjectTest):
    def test_the_number_of_cores_changes_no_result(self):
        barriers = ["" if number % 5 == 0 else "__syncthreads();" for number in range(20)]
        self.write("k.cu", "".join(SHIFT.format(number=n, barrier=b) for n, b in enumerate(barriers, 1)))
        alone, *shared = (self.lint_json("--no-cache", "--prove", "-j", cores) for cores in "127")
        races = [each["kernel"] for each in alone.findings if each["check"] == "data-race"]
        self.assertEqual(races, ["shift1", "shift6", "shift11", "shift16"])
        self.assertEqual([each.out for each in shared], [alone.out] * 2)

    def test_what_helpers_examined_is_cached(self):
        text = "".join(SHIFT.format(number=n, barrier="__syncthreads();") for n in range(1, 13))
        self.write("k.cu", text)
        self.lint("-j", "3", "--cache-dir=.cache")
        self.write("k.cu", text.replace("__syncthreads();", "", 1))
        self.assertEqual(self.lint_json("--cache-dir=.cache").out, self.lint_json("--no-cache").out)

    def test_a_headers_idle_template_is_a_remark(self):
        self.write("tuned.h", TRAITS)
        self.write("k.cu", '#include "tuned.h"\n' + PLAIN)
        outcome = self.lint("k.cu")
        self.assertEqual(outcome.status, 0)
        self.assertIn("never instantiates these templates of its headers: tuned", outcome.err)

    def test_the_files_own_idle_template_is_a_finding(self):
        self.write("k.cu", TRAITS + PLAIN)
        self.assertEqual(self.checks(), [("k.cu", "not-analyzed")])

    def test_only_the_named_kernel_is_instantiated(self):
        self.write("k.cu", FILL_THEN_SUM)
        self.assertIn(("k.cu", "not-analyzed"), self.checks())
        for glob, names in [("sum<2>", ["sum<2>"]), ("sum", ["sum<1>", "sum<2>"]), ("*<1>", ["sum<1>"])]:
            outcome = self.lint_json("--kernel", glob)
            self.assertNotIn("compile error", outcome.err)
            self.assertEqual([each["name"] for each in outcome.kernels], names)
            self.assertEqual({each["check"] for each in outcome.findings}, {"data-race"})
        self.assertIn("no kernel is named", self.lint("--kernel", "sum<7>").err)
