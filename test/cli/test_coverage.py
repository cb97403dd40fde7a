"""What was and was not checked: the ledger in each output, and the options that look inside."""

import re

from harness import Json, ProjectTest

# Of its three accesses, one has a known length, one has none, and one is dead.
STAGE = """\
__global__ void stage(const float* in) {
  __shared__ volatile float tile[64];
  const float value = in[threadIdx.x];
  tile[threadIdx.x] = value;
  if (threadIdx.x >= 64) tile[0] = 1;
}
void run(const float* in) { stage<<<1, 64>>>(in); }
"""

OPAQUE = """\
__device__ void elsewhere(float*);
__global__ void delegate(float* x) { elsewhere(x); }
void run(float* x) { delegate<<<1, 64>>>(x); }
"""

LOST_TEMPLATE = """\
template <int N> __device__ void multiply(unsigned long long descriptor);
__global__ void product(unsigned long long descriptor) { multiply<64>(descriptor); }
"""

REFUSED = """\
__global__ void clear(float* x) { x[threadIdx.x] = 0; }
void run(float* x) { clear<<<1, 2048>>>(x); }
"""

AWAITS_GRID = """\
__global__ void await(volatile int* flag, int* out) {
  if (blockIdx.x == 500) *flag = 12345;
  while (*flag != 12345) {}
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
void run(int* flag, int* out) { await<<<1000, 32>>>(flag, out); }
"""

ENDLESS = """\
__global__ void churn(unsigned* out) {
  for (unsigned h = threadIdx.x + 1; h != 0; h = h * 5 | 1)
    out[threadIdx.x] = h;
}
void run(unsigned* out) { churn<<<1, 32>>>(out); }
"""

WAITS = """\
__global__ void await(volatile int* flag, int* out) {
  while (*flag != 12345) {}
  out[blockIdx.x * blockDim.x + threadIdx.x] = *flag;
}
void run(int* flag, int* out) { await<<<1, 32>>>(flag, out); }
"""

NEVER_RAN = """\
__global__ void mine(unsigned* out, unsigned nonce) {
  unsigned h = nonce + threadIdx.x;
  for (int k = 0; k < 20; ++k) h = (h ^ h >> 15) * 2246822519u + h * h;
  if (h == 42) out[threadIdx.x] = h;
}
void run(unsigned* out, unsigned nonce) { mine<<<1, 32>>>(out, nonce); }
"""

GUESSED = """\
__global__ void clear(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
"""

SLOW = """\
__global__ void stir(float* x) {
  float v = x[blockIdx.x * blockDim.x + threadIdx.x];
#define TEN(s) s s s s s s s s s s
  for (int k = 0; k < 4; ++k) { TEN(TEN(TEN(v = v * v + 1; v = v * v - 1;))) }
  x[blockIdx.x * blockDim.x + threadIdx.x] = v;
}
void run(float* x) { stir<<<dim3(64, 1), 1024>>>(x); }
"""

LOADED_INDEX = """\
__constant__ float kTable[5];
__global__ void look(const int* keys, float* out) { out[threadIdx.x] = kTable[keys[threadIdx.x]]; }
void run(const int* keys, float* out) { look<<<1, 64>>>(keys, out); }
"""

# An error in `sum`, a warning in `count`, and a race that a rule drops in `find`.
FAULTS = """\
__global__ void sum(int* total) { *total += threadIdx.x; }
template <int kStep> __global__ void count(const float* x, int* total) {
  if (x[threadIdx.x] > 0) *total += kStep;
}
__global__ void find(const float* x, int* found) {
  if (x[threadIdx.x] > 0) *found = threadIdx.x;
}
void run(const float* x, int* out) {
  sum<<<1, 64>>>(out);
  count<1><<<1, 64>>>(x, out);
  count<2><<<1, 64>>>(x, out);
  find<<<1, 64>>>(x, out);
}
"""


class LedgerTest(ProjectTest):
    def kernel_of(self, source: str) -> Json:
        self.write("k.cu", source)
        [kernel] = self.lint_json("--select=data-race").kernels
        return kernel

    def test_the_summary_gives_the_config_line_for_a_guessed_launch(self):
        self.write(
            "k.cu",
            "template <int N>\n__global__ void sum(int* total) { *total += threadIdx.x * N; }\n"
            "template __global__ void sum<2>(int*);\n",
        )
        [line] = [line.strip() for line in self.lint().err.splitlines() if "launches:" in line]
        self.write(".cudalint.yaml", line)
        outcome = self.lint()
        self.assertIn("[data-race]", outcome.out)
        self.assertNotIn("guessed", outcome.err)

    def test_accesses_are_counted(self):
        kernel = self.kernel_of(STAGE)
        self.assertEqual((kernel["status"], kernel["reason"]), ("analyzed", None))
        gap = {"file": "k.cu", "line": 3, "column": 23, "reason": "the length of 'in' is not known"}
        self.assertEqual(
            kernel["coverage"],
            {"accesses": 3, "reached": 2, "dead": 1, "sized": 1, "gaps": [{**gap, "partial": False}]},
        )

    def test_an_access_is_dead_only_under_every_launch(self):
        coverage = self.kernel_of(STAGE + "void wide(const float* in) { stage<<<1, 96>>>(in); }\n")[
            "coverage"
        ]
        self.assertEqual((coverage["reached"], coverage["dead"]), (3, 0))

    def test_gaps_that_make_a_kernel_partial(self):
        for source, line, reason in [
            (OPAQUE, 2, "the body of 'elsewhere' is not in this file"),
            (LOST_TEMPLATE, 2, "the body of 'multiply<64>' is not in this file"),
            (REFUSED, 2, "a launch was not run"),
            (ENDLESS, 1, "does not end"),
            (WAITS, 1, "later races were not checked"),
            (NEVER_RAN, 4, "never ran"),
        ]:
            with self.subTest(reason):
                kernel = self.kernel_of(source)
                gap = kernel["coverage"]["gaps"][0]
                self.assertIn(reason, gap["reason"])
                self.assertEqual((gap["line"], gap["partial"]), (line, True))
                self.assertEqual((kernel["status"], kernel["reason"]), ("partial", gap["reason"]))
                summary = self.lint("--select=data-race").err
                self.assertIn(
                    f"k.cu:{line}:{gap['column']}: '{kernel['name']}' was examined in part", summary
                )
                self.assertIn("(1 in part)", summary)

    def test_gaps_that_are_only_listed(self):
        for source, reason in [
            (GUESSED, "no launch is in sight, so one was guessed"),
            (SLOW, "its blocks take so long that fewer were run"),
            (AWAITS_GRID, "it waits for blocks that were not run, which were taken to arrive"),
            (LOADED_INDEX, "an index into 'kTable' is loaded, and taken to fit"),
        ]:
            with self.subTest(reason):
                kernel = self.kernel_of(source)
                self.assertEqual(kernel["status"], "analyzed")
                gaps = {gap["reason"]: gap["partial"] for gap in kernel["coverage"]["gaps"]}
                self.assertIs(gaps.get(reason), False, gaps)

    def test_a_launch_that_the_user_gives_is_no_guess(self):
        self.write("k.cu", GUESSED)
        [kernel] = self.lint_json("--block=128", "--grid=4").kernels
        self.assertEqual(kernel["coverage"]["gaps"], [])

    def test_the_report_and_the_page_show_it(self):
        self.write("k.cu", STAGE)
        report = self.lint("--report", "--html=page.html").out
        for text in (report, (self.root / "page.html").read_text().replace("&apos;", "'")):
            self.assertIn("2 of 3 accesses ran, and 1 cannot; 1 held against a length", text)
            self.assertIn("the length of 'in' is not known, at k.cu:3:23", text)

    def test_fail_on(self):
        self.write("clean.cu", STAGE)
        self.write("partial.cu", OPAQUE)
        self.write("faults.cu", FAULTS)
        levels = ([], ["--fail-on=error"], ["--fail-on=warning"], ["--fail-on=partial"])
        for args, statuses in [
            (["clean.cu"], [0, 0, 0, 0]),
            (["partial.cu"], [0, 0, 0, 1]),
            (["partial.cu", "--exit-zero"], [0, 0, 0, 0]),
            (["faults.cu", "--kernel=count"], [1, 0, 1, 1]),
            (["faults.cu"], [1, 1, 1, 1]),
        ]:
            with self.subTest(args):
                self.assertEqual(
                    [self.lint("--select=data-race", *args, *each).status for each in levels], statuses
                )


class InsideTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("k.cu", FAULTS)

    def why_not(self, source: str, line: int) -> str:
        self.write("k.cu", source)
        return self.lint("--select=data-race", f"--why-not=k.cu:{line}").out

    def dump(self, *args: str) -> str:
        outcome = self.lint_json("--select=data-race", *args)
        self.assertTrue(outcome.kernels, "standard output is still JSON")
        return outcome.err

    def test_kernel_narrows_kernels_and_findings(self):
        for glob, names in [
            ("sum", ["sum"]),
            ("count", ["count<1>", "count<2>"]),
            ("count<2>", ["count<2>"]),
            ("*n*", ["count<1>", "count<2>", "find"]),
        ]:
            with self.subTest(glob):
                outcome = self.lint_json("--select=data-race", f"--kernel={glob}")
                self.assertEqual([each["name"] for each in outcome.kernels], names)
                self.assertEqual([each["line"] for each in outcome.findings], [1 if glob == "sum" else 3])
        self.assertEqual(len(self.lint_json().kernels), 4, "a narrowed result is not cached as the whole")

    def test_why_not_names_the_rule_and_its_reason(self):
        answer = self.why_not(FAULTS, 6)
        self.assertIn("k.cu:6: in 'find':", answer)
        self.assertIn("tried grid (1,1,1), block (64,1,1)", answer)
        self.assertIn("found a race: dropped by the rule 'any-winner'", answer)
        self.assertIn("Any one of several winners will do", answer)

    def test_why_not_tells_the_fate_of_an_access(self):
        for source, line, fate in [
            (STAGE, 3, "'in[threadIdx.x]' ran, but its length is not known"),
            (STAGE, 4, "'tile[threadIdx.x]' ran, and was held against a known or inferred length"),
            (STAGE, 5, "'tile[0]' cannot run under the launches in sight"),
            (NEVER_RAN, 4, "'out[threadIdx.x]' never ran, and was not shown to be dead"),
        ]:
            with self.subTest(fate):
                self.assertIn(fate, self.why_not(source, line))

    def test_why_not_on_other_lines(self):
        self.assertIn("not checked: the body of 'elsewhere' is not in this file", self.why_not(OPAQUE, 3))
        self.assertIn("k.cu:1: in 'stage':", self.why_not(STAGE, 1))
        self.assertIn("k.cu:2: no kernel that was linted has", self.why_not(STAGE, 2))

    def test_why_not_in_a_header(self):
        self.write("faults.cuh", FAULTS)
        self.write("k.cu", '#include "faults.cuh"\n')
        self.assertIn("faults.cuh:6: in 'find':", self.lint("k.cu", "--why-not=faults.cuh:6").out)

    def test_why_not_keeps_out_of_json_and_is_not_silenced_by_the_cache(self):
        plain = self.lint_json()
        asked = self.lint_json("--why-not=k.cu:6")
        self.assertEqual(asked.out, plain.out)
        self.assertIn("dropped by the rule 'any-winner'", asked.err)

    def test_each_dump_prints_its_own_stage(self):
        marks = {
            "ir": r"^define .*sum",
            "host": r"^launch sum at k\.cu:9: grid \(1, 1, 1\), block \(64, 1, 1\)",
            "scenarios": r"^scenario sum 0: grid \(1,1,1\), block \(64,1,1\)",
            "evidence": r"^evidence sum 0 at k\.cu:1: a race: stands, as an error",
            "coverage": r"^coverage sum at k\.cu:1: ran",
            "memory": r"^memory sum 0 [0-9a-f]{16}",
            "stats": r"^examinations: 1,",
        }
        for stages in [*marks, "host,stats"]:
            with self.subTest(stages):
                text = self.dump("--kernel=sum", f"--dump={stages}")
                shown = [stage for stage, mark in marks.items() if re.search(mark, text, re.MULTILINE)]
                self.assertEqual(shown, stages.split(","), text)
                self.assertNotRegex(text, r"(?m)^(define|scenario|evidence|coverage|memory) .*find")

    def test_the_data_seed_changes_the_data(self):
        self.write("k.cu", LOADED_INDEX)
        first, again, other = (self.dump("--dump=memory", f"--data-seed={seed}") for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_bad_values_are_refused_by_name(self):
        for option, value in [
            ("--fail-on", "never"),
            ("--why-not", "k.cu"),
            ("--why-not", "k.cu:0"),
            ("--why-not", "k.cu:six"),
            ("--kernel", "absent"),
            ("--dump", "everything"),
            ("--disable-rule", "no-such-rule"),
            ("--data-seed", "-1"),
        ]:
            with self.subTest(f"{option} {value}"):
                outcome = self.lint(f"{option}={value}")
                self.assertEqual((outcome.status, outcome.out), (2, ""))
                self.assertRegex(outcome.err, f"error: .*'{value}'")

    def test_a_baseline_is_not_written_from_some_kernels(self):
        outcome = self.lint("--kernel=sum", "--write-baseline=baseline.json")
        self.assertEqual(outcome.status, 2)
        self.assertIn("--kernel", outcome.err)
        self.assertFalse((self.root / "baseline.json").exists())


THREE_KERNELS = """\
__constant__ int kSlots[2] = {0, 32};
__device__ int mirrored(int t) { return 63 - t; }
__global__ void flip(float* x) {
  __shared__ float row[64];
  row[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = row[mirrored(threadIdx.x)];
}
__global__ void scale(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}
__global__ void spread(float* x) { x[kSlots[blockIdx.x] + threadIdx.x] = threadIdx.x; }
void run(float* y, int n) {
  float* x;
  cudaMalloc(&x, 64 * sizeof(float));
  flip<<<1, 64>>>(x);
  scale<<<(n + 127) / 128, 128>>>(y, n);
  spread<<<2, 32>>>(y);
}
"""


class KernelCacheTest(ProjectTest):
    def examined_anew(self, source: str, *args: str) -> int:
        """Also checks that the cache makes no difference to the result."""
        self.write("k.cu", source)
        outcome = self.lint_json("--cache-dir=cache", "--dump=stats", *args)
        self.assertEqual(outcome.out, self.lint_json("--no-cache", *args).out)
        [(total, cached)] = re.findall(r"examinations: (\d+), of which (\d+) from the cache", outcome.err)
        return int(total) - int(cached)

    def test_an_edit_examines_only_what_it_changed(self):
        source = THREE_KERNELS
        self.assertEqual(self.examined_anew(source), 3)
        for old, new, count in [
            ("__constant__", "// Two\n// lines.\n__constant__", 0),
            ("  row[threadIdx.x] =", "\n      row[threadIdx.x] =", 0),
            (
                "void run(float* y, int n) {",
                "void run(int unused, float* y, int n) {\n  cudaMalloc(&y, unused);",
                2,
            ),
            ("i < n", "i <= n", 1),
            ("63 - t", "64 - t", 1),
            ("{0, 32}", "{0, 16}", 1),
            ("(n + 127) / 128", "n / 128", 1),
            ("64 * sizeof", "32 * sizeof", 1),
            ("__device__", "__global__ void first(int* n) { *n += 1; }\n__device__", 1),
        ]:
            with self.subTest(new):
                self.assertIn(old, source)
                source = source.replace(old, new)
                self.assertEqual(self.examined_anew(source), count)

    def test_switches_that_change_results_are_part_of_the_key(self):
        self.assertEqual(self.examined_anew(FAULTS), 4)
        self.assertEqual(self.examined_anew(FAULTS, "--disable-rule=any-winner"), 4)
        self.assertEqual(self.examined_anew(FAULTS, "--data-seed=3"), 4)
