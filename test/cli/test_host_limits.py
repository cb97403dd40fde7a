"""Large host code is followed within its limits, and what is found or lost is told."""

from harness import ProjectTest

KERNELS = """\
__global__ void fill(int* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = i;
}
__global__ void racy(int* v) { *v += threadIdx.x; }
"""


class HostLimitsTest(ProjectTest):
    def examine(self, host: str) -> tuple[set[str], dict[str, str]]:
        """The checks that fire, and the status of each kernel."""
        source = self.write("a.cu", KERNELS + host)
        outcome = self.lint(source, "--format=json", "--select=correctness", "--timeout=30")
        return {f["check"] for f in outcome.findings}, {k["name"]: k["status"] for k in outcome.kernels}

    def test_the_last_of_many_guarded_launches_is_seen(self) -> None:
        body = "".join(
            f"int* p{i}; cudaMalloc(&p{i}, 4 * n); fill<<<(n + 255) / 256, 256>>>(p{i}, n);"
            f"if (n == -{i}) return;\n"
            for i in range(3000)
        )
        checks, statuses = self.examine(
            f"void run(int* v, int n) {{ {body} fill<<<1, 2048>>>(v, n); racy<<<1, 64>>>(v); }}"
        )
        self.assertLessEqual({"invalid-launch", "data-race"}, checks)
        self.assertEqual(statuses["racy"], "analyzed")

    def test_a_deep_nest_of_loops_leaves_steps_for_what_follows(self) -> None:
        nest = "".join(f"for (int i{i} = 0; i{i} < n; ++i{i})\n" for i in range(9))
        checks, statuses = self.examine(
            f"void run(int* v, int n) {{ {nest} fill<<<(n + 255) / 256, 256>>>(v, n);racy<<<1, 64>>>(v); }}"
        )
        self.assertEqual(checks, {"data-race"})
        self.assertEqual(statuses["racy"], "analyzed")

    def test_a_launch_past_the_limit_on_steps_makes_its_kernel_partial(self) -> None:
        calls = "".join(f"void f{i + 1}(int* v) {{ f{i}(v); f{i}(v); }}\n" for i in range(30))
        checks, statuses = self.examine(
            f"void f0(int* v) {{ cudaMemset(v, 0, 4); }}\n{calls}"
            "void run(int* v) { racy<<<1, 64>>>(v); f30(v); fill<<<1, 64>>>(v, 64); }"
        )
        self.assertEqual(checks, {"data-race"})
        self.assertEqual(statuses, {"fill": "partial", "racy": "analyzed"})

    def test_a_wrong_copy_is_found_among_thousands_in_loops(self) -> None:
        nest = "".join(f"for (int i{i} = 0; i{i} < n / (m + {i}); ++i{i})\n" for i in range(6))
        checks, _ = self.examine(
            "void run(char* h, size_t n, size_t m) { char* v; cudaMalloc(&v, n * m);\n"
            f"{nest} cudaMemcpy(v, h, n * m / 2, cudaMemcpyHostToDevice);\n"
            "cudaMemcpy(v + 1, h, n * m, cudaMemcpyHostToDevice); }"
        )
        self.assertIn("copy-size", checks)
