"""`--prove`. PROOF_KERNELS sets how many random kernels are compared with running them."""

import os
import re

from cli.proof_host_twins import HOST_TWINS
from cli.proof_oracle import Kernel
from cli.proof_twins import CALLEES, PASSES, TWINS
from harness import ProjectTest

PER_FILE = 50

REDUCTION = """\
__global__ void k(const float* in, float* out, int n) {
  __shared__ float part[256];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += in[i];
  part[threadIdx.x] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(out, part[0]);
}
void run(const float* in, float* out, int n, int blocks) { k<<<blocks, 256>>>(in, out, n); }
"""

PRODUCT = """\
__global__ void k(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    left[y][x ^ y] = row < n && first + x < n ? a[row * n + first + x] : 0;
    right[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[y][i ^ y] * right[i][x];
    __syncthreads(); // last
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
void run(const float* a, const float* b, float* c, int n) {
  k<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, b, c, n);
}
"""

PITCHED = """\
__global__ void k(float* m, int rows, int cols, int ld) {
  const int row = blockIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && col < cols) m[size_t(row) * ld + col] *= 2;
}
"""

STAGED = """\
__global__ void k(float* v) {
  __shared__ float tile[64];
  tile[threadIdx.x] = v[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  v[blockIdx.x * blockDim.x + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
"""


def solver_proves(proofs, check):
    """Also where a run has refuted the claim, which would otherwise hide a wrong proof."""
    return proofs[check] == "proved" or "would rule out" in proofs["reasons"][check]["reason"]


class ProofsTest(ProjectTest):
    def proofs(self, source, *args):
        self.write("k.cu", source)
        (kernel,) = self.lint_json("--prove", "k.cu", *args).kernels
        return kernel["proofs"]

    def verdicts(self, source, *args):
        proofs = self.proofs(source, *args)
        return proofs["data-race"], proofs["out-of-bounds"]

    def test_a_reduction_and_a_tiled_product_are_proved_for_all_sizes(self):
        self.assertEqual(self.verdicts(REDUCTION), ("proved", "proved"))
        self.assertEqual(self.verdicts(PRODUCT), ("proved", "proved"))
        self.assertIn("'c' has at least n * n elements", self.proofs(PRODUCT)["assumptions"])

    def test_a_finding_refutes(self):
        self.assertEqual(
            self.verdicts(PRODUCT.replace("__syncthreads(); // last", "")), ("refuted", "proved")
        )
        self.assertEqual(self.verdicts(REDUCTION.replace("[256]", "[255]"))[1], "refuted")

    def check_twins(self, twins):
        for name, twin in twins.items():
            for side, text in enumerate((twin.right, *twin.faulty)):
                self.write(f"{name}/{side}/k.cu", twin.source.replace("@", text))
        kernels = self.lint_json("--prove", "--select=data-race", ".").kernels
        self.assertEqual(len(kernels), sum(1 + len(twin.faulty) for twin in twins.values()))
        for kernel in kernels:
            name, side, _ = kernel["file"].split("/")
            with self.subTest(name=name, side=side, proofs=kernel["proofs"]):
                self.assertEqual(kernel["status"], "analyzed")
                if side == "0":
                    self.assertEqual(kernel["proofs"][twins[name].check], "proved")
                else:
                    self.assertFalse(solver_proves(kernel["proofs"], twins[name].check))

    def test_each_rule_proves_the_right_twin_and_not_the_faulty_one(self):
        self.check_twins(TWINS)

    def test_a_proof_covers_all_that_the_host_may_launch(self):
        self.check_twins(HOST_TWINS)

    def test_a_launch_that_one_file_loses_is_not_proved_by_another(self):
        self.write(
            "k.cuh",
            "static __global__ void k(int n) { __shared__ volatile int s[64]; s[n == 777 ? 64 : 0]; }",
        )
        self.write("a.cu", '#include "k.cuh"\nvoid a() { k<<<1, 1>>>(0); }\n')
        self.assertEqual(self.lint_json("--prove", ".").kernels[0]["proofs"]["out-of-bounds"], "proved")
        self.write(
            "b.cu",
            '#include <algorithm>\n#include "k.cuh"\n'
            "void b(int* n) { std::for_each(n, n + 2, [](int each) { k<<<1, 1>>>(each); }); }\n",
        )
        self.assertNotEqual(self.lint_json("--prove", ".").kernels[0]["proofs"]["out-of-bounds"], "proved")

    def test_an_access_is_proved_in_bounds_beside_what_hinders_the_kernel(self):
        source = (
            "#include <cuda_pipeline.h>\n"
            "__global__ void k(float* v) {\n"
            "  __shared__ float tile[SIZE];\n"
            "  __pipeline_memcpy_async(&tile[threadIdx.x], &v[threadIdx.x], 4);\n"
            "  __pipeline_commit();\n"
            "  __pipeline_wait_prior(0);\n"
            "  v[threadIdx.x] = tile[threadIdx.x];\n"
            "}\n"
        )
        for size, proved in (("64", 2), ("63", 0)):
            proofs = self.proofs(source.replace("SIZE", size), "--block=64", "--grid=1")
            self.assertEqual((proofs["data-race"], proofs["proved_array_accesses"]), ("unknown", proved))
        launched = source + "void run() { float* v; cudaMalloc(&v, 256); k<<<1, 64>>>(v); }\n"
        self.assertEqual(self.verdicts(launched.replace("SIZE", "64")), ("unknown", "proved"))
        self.assertEqual(self.verdicts(launched.replace("SIZE", "63"))[1], "refuted")

    def test_a_launch_too_involved_for_the_solver_is_run_in_its_general_form(self):
        self.write("k.cu", PASSES)
        (kernel,) = self.lint_json("--prove", "k.cu").kernels
        self.assertEqual((kernel["status"], kernel["proofs"]["proved_array_accesses"]), ("analyzed", 2))
        self.assertIn("too involved", " ".join(gap["reason"] for gap in kernel["coverage"]["gaps"]))
        self.assertLess(self.proofs(PASSES.replace("THREADS - 1", "THREADS"))["proved_array_accesses"], 2)

    def test_a_chain_of_passes_keeps_the_test_that_picks_its_instantiation(self):
        chain = "void run(int* g, int n, int most) { " + "n = pass(g, n, most); " * 7 + "}\n"
        source = PASSES.partition("void run")[0].replace("void pass", "int pass")
        self.write("k.cu", source.removesuffix("}\n") + "return blocks; }\n" + chain)
        self.assertEqual(self.checks("k.cu", "--select=out-of-bounds"), [])

    def test_an_edit_proves_again_only_what_it_changed(self):
        def proved_anew(source):
            self.write("k.cu", source)
            outcome = self.lint_json("--prove", "--cache-dir=cache", "--dump=stats", "k.cu")
            self.assertEqual(outcome.out, self.lint_json("--prove", "--no-cache", "k.cu").out)
            [(total, cached)] = re.findall(r"proofs: (\d+), of which (\d+) from the cache", outcome.err)
            return int(total) - int(cached)

        source = REDUCTION + PITCHED.replace("void k", "void pitched")
        self.assertEqual(proved_anew(source), 2)
        self.assertEqual(proved_anew("// Two\n// lines.\n" + source), 0)
        self.assertEqual(proved_anew(source.replace("*= 2", "*= 3")), 1)
        self.assertEqual(proved_anew(source.replace("*= 2", "*= 3").replace("256>>>", "512>>>")), 1)

    def test_what_triage_excuses_is_not_proved(self):
        excused = {
            "equal stores": "__global__ void k(int* flag) { *flag = 1; }",
            "loaded indices": "__global__ void k(int* to, int* v) { v[to[threadIdx.x]] = threadIdx.x; }",
            "strides": PITCHED,
        }
        for name, source in excused.items():
            self.assertEqual(self.verdicts(source)[0], "unknown", name)

    def test_the_missing_assertion_is_named_and_completes_the_proof(self):
        reason = self.proofs(PITCHED)["reasons"]["data-race"]
        self.assertEqual(
            (reason["assert"], [place["line"] for place in reason["places"]]), ("ld >= cols", [3, 3])
        )
        asserted = "#include <cassert>\n" + PITCHED.replace("  if (row", "  assert(ld >= cols);\n  if (row")
        self.assertEqual(self.verdicts(asserted)[0], "proved")

    def test_no_assertion_is_named_that_only_keeps_the_access_from_happening(self):
        source = (
            "__global__ void k(int* v, int start, int end) { for (int i = start; i < end; ++i) v[i] = 1; }"
        )
        self.assertFalse(self.proofs(source)["reasons"]["data-race"].get("assert"))

    def test_a_length_of_four_sizes_is_inferred(self):
        source = (
            "__global__ void k(float* v, int n, int c, int h, int w) {\n"
            "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
            "  if (i < n * c * h * w) v[i % w * (n * c * h) + i / w] = 0;\n"
            "}\n"
        )
        self.assertIn("'v' has at least n * c * h * w elements", self.proofs(source)["assumptions"])

    def test_a_guessed_block_proves_nothing_and_a_stated_one_is_listed(self):
        self.assertEqual(self.proofs(STAGED)["proved_array_accesses"], 0)
        stated = self.proofs(STAGED, "--block=64")
        self.assertEqual((stated["data-race"], stated["proved_array_accesses"]), ("proved", 2))
        self.assertIn("the block is (64,1,1)", stated["assumptions"])

    def test_one_buffer_passed_twice_is_one_buffer(self):
        source = (
            "__global__ void k(float* to, float* from) { to[threadIdx.x] = from[threadIdx.x + 1]; }\n"
            "void run(float* a, float* b) { k<<<1, 64>>>(a, SECOND); }\n"
        )
        self.assertEqual(self.verdicts(source.replace("SECOND", "b"))[0], "proved")
        self.assertNotEqual(self.verdicts(source.replace("SECOND", "a"))[0], "proved")

    def test_the_later_turns_of_a_host_loop_count(self):
        source = (
            "__global__ void k(int at) { __shared__ volatile int seen[4096]; seen[at] = 1; }\n"
            "int next(int);\n"
            "void run(int turns) { int at = 0; "
            "for (int i = 0; i < turns; ++i) { k<<<1, 1>>>(at); at = at * 3 + 1; } }\n"
        )
        self.assertNotEqual(self.verdicts(source)[1], "proved")

    def test_a_kernel_that_was_examined_in_part_is_not_proved(self):
        source = "__device__ void elsewhere(float*);\n__global__ void k(float* v) { elsewhere(v); }\n"
        self.assertEqual(self.verdicts(source), ("unknown", "unknown"))
        source = (
            CALLEES + "__global__ void k(int* g, void (*put)(int*, int)) { if (put != shared) put(g, 0); }"
        )
        self.assertEqual(self.verdicts(source), ("unknown", "unknown"))

    def test_a_function_out_of_sight_that_gets_no_pointer_is_an_assumption(self):
        proofs = self.proofs(
            "__device__ int f(int);\n__global__ void k(int* v) { v[threadIdx.x] = f(1); }", "--grid=1"
        )
        self.assertEqual(proofs["data-race"], "proved")
        self.assertIn("'f', which is out of sight, has no barrier or fault of its own", proofs["assumptions"])

    def test_the_summary_and_the_report_show_it(self):
        self.write("k.cu", REDUCTION)
        outcome = self.lint("--prove", "--report", "k.cu")
        self.assertIn("1 kernel: 1 proved race-free, 1 in bounds.", outcome.err)
        self.assertRegex(outcome.out, r"races +proved\n +bounds +proved\n +given that +no sum")
        self.assertNotIn("proofs", self.lint_json("k.cu").kernels[0])

    def test_the_config_keeps_a_kernel_proved(self):
        self.write(".cudalint.yaml", "prove: {k: data-race}\n")
        self.write("k.cu", STAGED)
        self.assertEqual(self.checks("k.cu", "--select=data-race"), [])
        self.write("k.cu", PITCHED)
        self.assertEqual(self.checks("k.cu", "--select=data-race"), [("k.cu", "not-proved")])
        self.write(".cudalint.yaml", "prove: [k]\n")
        self.write("k.cu", STAGED)
        self.assertEqual(self.checks("k.cu", "--select=data-race"), [("k.cu", "not-proved")])
        self.write(".cudalint.yaml", "prove: {k: races}\n")
        self.assertIn("expected data-race or out-of-bounds, not 'races'", self.lint("k.cu").err)

    def test_each_proof_agrees_with_running_every_thread(self):
        kernels = [Kernel(seed) for seed in range(int(os.environ.get("PROOF_KERNELS", "300")))]
        for first in range(0, len(kernels), PER_FILE):
            self.write(
                f"{first}/k.cu", "".join(kernel.source() for kernel in kernels[first : first + PER_FILE])
            )
        outcome = self.lint_json("--prove", "--no-cache", "--select=data-race", ".")
        proofs = {kernel["name"]: kernel["proofs"] for kernel in outcome.kernels}
        faults = {kernel.name: kernel.faults() for kernel in kernels}
        for check in ("data-race", "out-of-bounds"):
            right = {name for name, found in faults.items() if check not in found}
            proved = {name for name, each in proofs.items() if solver_proves(each, check)}
            self.assertEqual(proved - right, set(), check)
            self.assertGreater(len(proved), 0.7 * len(right), check)
            self.assertGreater(len(kernels) - len(right), 0.05 * len(kernels), check)
