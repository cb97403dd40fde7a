"""A row goes to a warp only if no turn needs an earlier one, and no lane what another wrote."""

from harness import ProjectTest

LAUNCH = "k<<<(n + 255) / 256, 256>>>(in, out, n);"
ROW = "in[i * n + j]"


def rows(turn, before="", after="out[i] = sum;", launch=LAUNCH, top=""):
    return f"""{top}
__global__ void k(const float* in, float* out, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0, other = 0;
  {before}
  for (int j = 0; j < n; j++) {{
    {turn}
  }}
  {after}
}}
void run(float* in, float* out, int n) {{
  {launch}
}}
"""


ADD = f"sum += {ROW};"
ORDINARY = {
    "sum": rows(ADD),
    "first-value": rows(ADD, "sum = in[i];", "atomicAdd(out + i / 2, sum);"),
    "skipped-turns": rows(f"if ({ROW} < 0) continue;\n{ADD}"),
    "two-blocks": rows(ADD, launch=LAUNCH + "\nk<<<(n + 63) / 64, 64>>>(in, out, n);"),
    "maximum": rows(f"sum = fmaxf(sum, {ROW});"),
    "scratch": rows(f"other = {ROW};\nsum -= other * other;"),
    "own-elements": rows(f"out[i * n + j] = 2 * {ROW};", after=""),
}
HARMFUL = {
    "decay": rows(f"sum = 0.5f * sum + {ROW};"),
    "running-total": rows(f"{ADD}\nout[i * n + j] = sum;", after=""),
    "last-value": rows(f"other = {ROW};\nsum += other;", after="out[i] = sum + other;"),
    "previous-value": rows(f"sum += {ROW} * other;\nother = {ROW};"),
    "decay-in-rounds": rows(
        f"other = 0.5f * other + {ROW};",
        "for (int r = 0; r < 2; r++) {\nother = r;",
        "out[2 * i + r] = other;\n}",
    ),
    "serial-loop-too": rows(
        ADD, "for (int r = 0; r < n; r++) other = 0.5f * other + in[r];", "out[i] = sum + other;"
    ),
    "early-end": rows(f"if ({ROW} < 0) break;\n{ADD}"),
    "last-of-equals": rows(f"if ({ROW} >= sum) {{ sum = {ROW}; at = j; }}", "int at = 0;", "out[i] = at;"),
    "previous-element": rows(f"out[i * n + j] = {ROW} + (j ? out[i * n + j - 1] : 0);", after=""),
    "read-back": rows(f"out[i * n + j] = {ROW};", after="out[i * n] += out[i * n + n - 1];"),
    "one-element": rows(f"out[i] = {ROW};", after=""),
    "ticket": rows(ADD, after="out[1 + (int)atomicAdd(out, 1.0f)] = sum;"),
    "thread-number": rows(ADD, after="out[i] = sum + threadIdx.x;"),
    "thread-in-helper": rows(
        ADD, after="out[i] = sum + me();", top="__device__ int me() { return threadIdx.x; }"
    ),
    "effect-in-helper": rows(
        ADD, after="add(out + i, sum);", top="__device__ void add(float* to, float v) { *to += v; }"
    ),
    "reference": rows(ADD, after="float& mine = out[i];\nmine += sum;"),
    "part-warps": rows(ADD, launch="k<<<(n + 47) / 48, 48>>>(in, out, n);"),
    "one-of-part-warps": rows(ADD, launch=LAUNCH + "\nk<<<(n + 47) / 48, 48>>>(in, out, n);"),
    "other-build": rows(ADD, launch=f"{LAUNCH}\n#ifdef TWICE\n{LAUNCH}\n#endif"),
}


class WarpPerRowTest(ProjectTest):
    def offers(self, programs, *flags):
        for name, text in programs.items():
            self.write(f"{name}.cu", text)
        outcome = self.lint_json("--select=uncoalesced-access", *flags)
        self.assertNotIn("compile error", outcome.err)
        return {each["file"].removesuffix(".cu"): bool(each["fix"]) for each in outcome.findings}

    def test_independent_turns_are_shared_out(self):
        self.assertEqual(self.offers(ORDINARY), dict.fromkeys(ORDINARY, True))
        self.assertEqual(self.offers(ORDINARY, "--fix", "--unsafe-fixes"), {})

    def test_others_are_refused_before_any_run(self):
        self.assertEqual(self.offers(HARMFUL), dict.fromkeys(HARMFUL, False))

    def test_a_first_value_counts_once(self):
        file = self.write("k.cu", ORDINARY["first-value"])
        self.lint("--fix", "--unsafe-fixes")
        self.assertIn("if (lane != 0) sum = 0;", file.read_text())
