"""`--changed-in`."""

import difflib

from harness import ProjectTest

SOURCE = """\
__global__ void first(int* total) {
  int mine = threadIdx.x;
  // one
  // two
  *total += mine;
}



__global__ void second(int* total) {
  *total += threadIdx.x;
}



void run(int* total) {
  first<<<1, 64>>>(total);



  second<<<1, 64>>>(total);
}
"""


def diff_from(old, name="b/k.cu"):
    return "".join(difflib.unified_diff(old.splitlines(True), SOURCE.splitlines(True), "a/k.cu", name))


class ChangedInTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("k.cu", SOURCE)

    def kernels_reported(self, diff):
        outcome = self.lint_json("--select=data-race", "--changed-in", "-", stdin=diff.encode())
        self.assertEqual(outcome.status, 1 if outcome.findings else 0, outcome.err)
        return [finding["kernel"] for finding in outcome.findings]

    def test_a_change_anywhere_in_a_kernel_or_at_its_launch_counts(self):
        self.assertEqual(
            self.kernels_reported(diff_from(SOURCE.replace("mine = threadIdx.x", "mine = 0"))), ["first"]
        )
        self.assertEqual(
            self.kernels_reported(diff_from(SOURCE.replace("second<<<1, 64", "second<<<1, 1"))), ["second"]
        )

    def test_a_removed_line_counts(self):
        old = SOURCE.replace("  // two\n", "  // two\n  if (mine != 0) return;\n")
        self.assertEqual(self.kernels_reported(diff_from(old)), ["first"])

    def test_an_empty_diff_and_one_of_other_files_touch_nothing(self):
        self.assertEqual(self.kernels_reported(""), [])
        self.assertEqual(self.kernels_reported(diff_from("", "b/other.cu")), [])

    def test_each_spelling_of_a_diff_gives_the_same(self):
        old = SOURCE.replace("// one", "// 1")
        spellings = {
            "no prefix": diff_from(old, "k.cu"),
            "a time": diff_from(old, "new/k.cu\t2026-01-01 00:00:00"),
            "quoted": diff_from(old, '"b/\\153.cu"'),
            "Windows": "\ufeff" + diff_from(old).replace("\n", "\r\n"),
        }
        for name, diff in spellings.items():
            self.assertEqual(self.kernels_reported(diff), ["first"], name)

    def test_what_is_no_diff_is_refused(self):
        self.write("notes.txt", "hello\n")
        for name, cause in {
            "notes.txt": "no unified diff",
            "absent.diff": "cannot read 'absent.diff'",
        }.items():
            outcome = self.lint("--changed-in", name)
            self.assertEqual(outcome.status, 2)
            self.assertIn(cause, outcome.err)

    def test_a_baseline_is_written_whole(self):
        self.write("empty.diff", "")
        self.lint("--select=data-race", "--changed-in=empty.diff", "--write-baseline=known.json")
        self.assertEqual(self.checks("--select=data-race", "--baseline=known.json"), [])
