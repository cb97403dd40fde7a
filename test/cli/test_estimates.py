"""Each kernel's time and bottleneck, and what a change would gain."""

from harness import ProjectTest

MAIN = """
#include <cstdlib>
int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1 << 26;
  float *a, *b;
  cudaMalloc(&a, sizeof(float) * n);
  cudaMalloc(&b, sizeof(float) * n);
  cudaMemset(a, 0, sizeof(float) * n);
  k<<<GRID, 256>>>(a, b, n);
}
"""
EACH = """\
__global__ void k(const float* a, float* b, int n) {{
  const int i = {};
  if (i >= n) return;
  {}
}}
"""


def program(body, grid="(n + 255) / 256"):
    return EACH.format("blockIdx.x * blockDim.x + threadIdx.x", body) + MAIN.replace("GRID", grid)


COPY = program("b[i] = a[i];")
ARITHMETIC = "float x = a[i]; for (int j = 0; j < 4096; ++j) x = x * x + 0.5f; b[i] = x;"
CONFLICTS = program(
    "__shared__ volatile float own[256 * 32]; own[threadIdx.x * 32] = a[i]; float sum = 0;\n"
    "for (int j = 0; j < 64; ++j) sum += own[threadIdx.x * 32];\nb[i] = sum;"
)


class EstimatesTest(ProjectTest):
    def examine(self, source, *args):
        self.write("k.cu", source)
        return self.lint_json("k.cu", *args)

    def estimate(self, source, *args):
        (kernel,) = self.examine(source, *args).kernels
        return kernel["estimate"]

    def test_a_copy_takes_as_long_as_its_bytes_do(self):
        for card, gigabytes_per_second in {"h100": 3005, "t4": 285}.items():
            estimate = self.estimate(COPY, "--gpu", card)
            self.assertEqual(estimate["bound"], "memory")
            least = 2 * 4 * 2**26 / gigabytes_per_second / 1000
            self.assertTrue(0.9 * least < estimate["microseconds"] < 2 * least, (card, estimate))

    def test_each_bottleneck_is_told_apart(self):
        self.assertEqual(self.estimate(program(ARITHMETIC))["bound"], "compute")
        self.assertEqual(self.estimate(CONFLICTS)["bound"], "l1")
        self.assertEqual(self.estimate(program(ARITHMETIC, grid="4"))["bound"], "small-grid")

    def test_the_command_line_sets_the_sizes(self):
        small, large = (self.estimate(COPY, f"--program-args={n}")["microseconds"] for n in (2**25, 2**28))
        self.assertAlmostEqual(large / small, 8, delta=2)

    def test_a_card_implies_its_architecture_and_an_unknown_one_is_refused(self):
        self.assertEqual(self.examine(COPY, "--gpu=t4").kernels[0]["arch"], "sm_75")
        outcome = self.lint("k.cu", "--gpu=voodoo")
        self.assertEqual(outcome.status, 2)
        self.assertIn("h100", outcome.err)

    def test_a_finding_tells_its_gain(self):
        (bound,) = self.examine(CONFLICTS, "--select=bank-conflict").findings
        self.assertGreater(bound["gain"], 3)
        self.assertRegex(bound["details"][-1], r"gain: about \d+\.\dx on an H100")

    def test_a_conflict_that_costs_little_says_so(self):
        source = CONFLICTS.replace("j < 64; ++j)", "j < 2; ++j)").replace(
            "b[i] = sum;", "for (int j = 0; j < 65536; ++j) sum = sum * sum + 0.5f;\nb[i] = sum;"
        )
        (idle,) = self.examine(source, "--select=bank-conflict").findings
        self.assertIn("gain: little on an H100", idle["details"][-1])

    def test_the_report_puts_the_slowest_kernel_first(self):
        self.write("a.cu", COPY.replace("k(", "quick(").replace("k<<<", "quick<<<"))
        self.write("b.cu", program(ARITHMETIC).replace("k(", "slow(").replace("k<<<", "slow<<<"))
        self.assertRegex(self.lint("--report").out, r"(?s)kernel slow\n.*bound by .*kernel quick\n")

    def test_a_size_that_is_left_open_hides_no_gain(self):
        launcher = "void run(float* a, float* b, int n) { k<<<(n + 255) / 256, 256>>>(a, b, n); }\n"
        kernel = EACH.format("blockIdx.x * blockDim.x + threadIdx.x", "atomicAdd(b, a[i]);")
        (finding,) = self.examine(kernel + launcher, "--select=atomic-contention").findings
        self.assertGreater(finding["gain"], 5)
        self.assertIn("with 16 million threads", finding["details"][-1])
