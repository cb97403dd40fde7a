"""A rewrite stays only if the executor sees the same results, and the model a gain."""

from harness import REPOSITORY, ProjectTest

CASES = REPOSITORY / "test/fixes"
SAMPLES = REPOSITORY / "samples"
FLAT = (CASES / "bank-conflict/flat.cu").read_text()
REDUCTION = (SAMPLES / "sequential-addressing/before.cu").read_text()
WARP_SUM = (SAMPLES / "warp-sum/before.cu").read_text()
VECTORS = """__global__ void transpose(const float* in, float* out, int n) {
  __shared__ __align__(16) float tile[32][32];
  int row = threadIdx.x / 8, col = threadIdx.x % 8 * 4;
  const float* from = in + (blockIdx.y * 32 + row) * n + blockIdx.x * 32 + col;
  *reinterpret_cast<float4*>(&tile[row][col]) = *reinterpret_cast<const float4*>(from);
  __syncthreads();
  int lane = threadIdx.x % 32;
  for (int k = threadIdx.x / 32; k < 32; k += 8)
    out[(blockIdx.x * 32 + k) * n + blockIdx.y * 32 + lane] = tile[lane][k];
}

void launch(const float* in, float* out, int tiles) {
  transpose<<<dim3(tiles, tiles), 256>>>(in, out, 32 * tiles);
}
"""


class RewritesTest(ProjectTest):
    def refusal_of(self, text, check):
        file = self.write("k.cu", text)
        findings = self.lint_json("--fix", "--unsafe-fixes", f"--select={check}").findings
        self.assertEqual(file.read_text(), text)
        self.assertEqual([each["fix"] for each in findings], [None])
        return "\n".join(findings[0]["details"])

    def is_safe(self, text):
        file = self.write("k.cu", text)
        self.lint("--fix")
        is_safe = file.read_text() != text
        self.lint("--fix", "--unsafe-fixes")
        self.assertNotEqual(file.read_text(), text)
        return is_safe

    def test_padding_is_withdrawn_where_a_column_runs_into_the_next_row(self):
        neighbour = "tile[threadIdx.y / 2 * TILE + threadIdx.x + 33] + tile["
        text = FLAT.replace("= tile[", "= " + neighbour)
        self.assertIn("it changes what 'transpose' writes", self.refusal_of(text, "bank-conflict"))

    def test_a_block_is_not_reshaped_if_more_elements_would_be_written(self):
        text = (CASES / "uncoalesced-access/narrow-block.cu").read_text()
        text = text.replace("(width + WIDTH - 1) / WIDTH", "(width - 16) / WIDTH")
        self.assertIn("it changes what 'scale' writes", self.refusal_of(text, "uncoalesced-access"))

    def test_a_kernel_that_is_too_long_to_run_is_not_rewritten(self):
        slow = (
            "float sum = 0;\n  for (int k = 0; k < 1 << 20; k++) sum += tile[threadIdx.x * TILE + k % TILE];"
        )
        text = FLAT.replace(
            "out[y * n + x] = tile[threadIdx.x * TILE + threadIdx.y];", slow + "\n  out[y * n + x] = sum;"
        )
        self.assertIn(
            "no run could show that the results stay the same", self.refusal_of(text, "bank-conflict")
        )

    def test_no_rewrite_is_offered_for_little_gain(self):
        work = "float v = in[y * n + x];\n  for (int k = 0; k < 4096; k++) v = v * v + 1;\n  "
        text = FLAT.replace(
            "tile[threadIdx.y * TILE + threadIdx.x] = in[y * n + x]",
            work + "tile[threadIdx.y * TILE + threadIdx.x] = v",
        )
        self.assertIn("gain: little", self.refusal_of(text, "bank-conflict"))

    def test_another_order_is_safe_for_integers_alone(self):
        self.assertTrue(self.is_safe(REDUCTION))
        floats = REDUCTION.replace("int*", "float*").replace("int partial", "float partial")
        self.assertFalse(self.is_safe(floats))
        self.assertFalse(self.is_safe(WARP_SUM))
        self.assertTrue(
            self.is_safe(WARP_SUM.replace("float* total", "int* total").replace("1.0f : 0.0f", "1 : 0"))
        )

    def test_a_block_that_other_builds_may_change_makes_it_unsafe(self):
        text = "#ifndef THREADS\n#define THREADS 256\n#endif\n" + REDUCTION.replace(
            "256, 256>>>", "256, THREADS>>>"
        )
        self.assertFalse(self.is_safe(text))

    def test_a_swizzle_may_leave_the_conflict_that_vectors_need(self):
        file = self.write("k.cu", VECTORS)
        [finding] = self.lint_json("--fix", "--unsafe-fixes").findings
        self.assertIn("tile[lane][k ^ (lane % 8 * 4)]", file.read_text())
        self.assertTrue(finding["message"].startswith("4-way"))
