"""A baseline outlives moved files and new checks."""

from harness import ProjectTest

RACE = """\
__global__ void k(int* total) { *total += threadIdx.x; }
void run(int* total) { k<<<1, 64>>>(total); }
"""
FREED_TWICE = "void release() {\n  int* p;\n  cudaMalloc(&p, 4);\n  cudaFree(p);\n  cudaFree(p);\n}\n"


class BaselineUpgradesTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.source = self.write("k.cu", RACE)
        self.write("more/empty.cu", "")
        self.lint("--write-baseline=known.json")

    def test_a_moved_file_keeps_its_entries(self):
        self.source.rename(self.root / "more/moved.cu")
        outcome = self.lint_json("--baseline=known.json")
        self.assertEqual((outcome.status, outcome.findings), (0, []))
        self.assertNotIn("--write-baseline", outcome.err)

    def test_a_copy_is_new(self):
        self.write("more/copy.cu", RACE)
        self.assertEqual(self.checks("--baseline=known.json"), [("more/copy.cu", "data-race")])

    def test_one_moved_file_excuses_one_file(self):
        self.source.rename(self.root / "more/moved.cu")
        self.write("more/copy.cu", RACE)
        self.assertEqual(len(self.checks("--baseline=known.json")), 1)

    def test_the_findings_of_a_later_check_can_be_taken_in_as_told(self):
        self.write("k.cu", RACE + FREED_TWICE)
        remark = self.lint("--baseline=known.json").err
        self.assertIn(
            "known.json may predate use-after-free, which came with 0.2.0 and made 1 finding", remark
        )
        self.lint(*remark.partition("run again with ")[2].splitlines()[0].split())
        self.assertEqual(self.checks("--baseline=known.json"), [])
