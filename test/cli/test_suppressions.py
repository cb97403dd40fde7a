"""NOLINT comments and baselines."""

import json
from concurrent.futures import ThreadPoolExecutor

from cli.programs import BROKEN, CLEAN, CONFLICTED, RACY
from harness import ProjectTest

STATEMENT = "    y[i] = x[i] + y[i];\n"


def racy(before="", trailing="", after=""):
    return RACY.replace(STATEMENT, f"{before}\n{STATEMENT.rstrip()} {trailing}\n{after}\n")


class NolintTest(ProjectTest):
    def found(self, source, *args):
        self.write("a.cu", source)
        return [check for _, check in self.checks("--select=data-race,bank-conflict", *args)]

    def test_comments_that_hide(self):
        for source in (
            racy(trailing="// NOLINT"),
            racy(trailing="// NOLINT: one thread only"),
            racy(trailing="/* NOLINT(data-race) */"),
            racy(trailing="// NOLINT(google-runtime-int, cudalint-data-race)"),
            racy(trailing="// NOLINT(cudalint-*)"),
            racy(trailing="// NOLINT(data-*)"),
            racy(trailing="// NOLINT(correctness)"),
            racy(before="// NOLINTNEXTLINE(cudalint-data-race)"),
            racy(before="/* Why:\n NOLINTNEXTLINE */"),
            racy(before="// NOLINTBEGIN(data-race, misc-x)\n", after="// NOLINTEND(misc-x,data-race)"),
            racy(before="// NOLINTBEGIN", after="// NOLINTEND").replace("\n", "\r\n").encode("utf-16"),
        ):
            with self.subTest(source):
                self.assertEqual(self.found(source), [])

    def test_comments_that_do_not(self):
        for source in (
            racy(trailing="// NOLINT(bugprone-*)"),
            racy(trailing="// NOLINT()"),
            racy(trailing="// NOLINT(*,-cudalint-data-race)"),
            racy(trailing="// NOLINTED"),
            racy(trailing='(void)"// NOLINT";'),
            racy(trailing="// NOLINTNEXTLINE"),
            racy(before="// NOLINT"),
            racy(before="// NOLINTBEGIN\n// NOLINTEND"),
        ):
            with self.subTest(source):
                self.assertEqual(self.found(source), ["data-race"])

    def test_not_analyzed_can_be_hidden(self):
        self.assertEqual(self.found("// NOLINTNEXTLINE(not-analyzed)\n" + BROKEN), [])

    def test_a_hidden_finding_is_not_fixed_even_after_lines_move(self):
        hidden = CONFLICTED.replace("[threadIdx.y];", "[threadIdx.y]; // NOLINT(bank-conflict)")
        self.assertEqual(self.found(RACY + hidden, "--fix", "--unsafe-fixes"), [])
        self.assertTrue((self.root / "a.cu").read_text().endswith(hidden))

    def test_a_name_that_hides_nothing_is_pointed_at(self):
        source = racy(trailing="// NOLINT(data-race, cudalint-bank-conflict)")
        self.write("a.cu", source)
        [finding] = self.lint_json("--select=data-race,bank-conflict").findings
        line = source.splitlines()[finding["line"] - 1]
        self.assertEqual(finding["check"], "unused-suppression")
        self.assertEqual(line[finding["column"] - 1 : finding["end_column"] - 1], "cudalint-bank-conflict")
        self.assertEqual(self.found(source, "--ignore=unused-suppression"), [])

    def test_mistakes_are_told(self):
        for comment, message in {
            "NOLINT(cudalint-data-rce)": "did you mean 'data-race'?",
            "NOLINTBEGIN(data-race)": "has no NOLINTEND",
            "NOLINTEND(data-race)": "has no NOLINTBEGIN",
        }.items():
            with self.subTest(comment):
                self.assertEqual(
                    self.found(racy(before=f"// {comment}")), ["unused-suppression", "data-race"]
                )
                self.assertIn(message, self.lint().out)

    def test_silence_that_proves_nothing_is_not_called_unused(self):
        for source in (
            CLEAN + "// NOLINT\n// NOLINT(misc-unused, cudalint-*)\n",
            CLEAN + "// NOLINT(warp-mask)\n",
            CLEAN + "// NOLINTBEGIN(data-race)\n#ifdef OTHER\n#endif\n// NOLINTEND(data-race)\n",
            CLEAN + "__device__ void idle(int* p) { *p += 1; } // NOLINT(data-race)\n",
            CLEAN + "template <class T> void idle(T) {} // NOLINT(data-race)\n",
            CLEAN + "#ifdef OTHER\n// NOLINT(data-race)\n#endif\n",
            CLEAN + "// NOLINT(data-race, unused-suppression)\n",
            "// NOLINTNEXTLINE(data-race, not-analyzed)\n" + BROKEN,
        ):
            with self.subTest(source):
                self.assertEqual(self.found(source), [])

    def test_a_header_is_judged_by_all_its_includers(self):
        helper = "__device__ void add(int* p) { *p += 1; } // NOLINT(data-race)\n"
        self.write("h.cuh", f"#ifndef H\n#define H\n{helper}#endif\n")
        kernel = (
            '#include "h.cuh"\n__global__ void k(int* p) { add(p); }\nvoid f(int* p) { k<<<1, N>>>(p); }\n'
        )
        self.assertEqual(self.found(kernel.replace("N", "1")), ["unused-suppression"])
        self.write("b.cu", kernel.replace("N", "32"))
        for paths in (
            ["."],
            ["a.cu"],
            ["h.cuh"],
            ["h.cuh", "a.cu"],
            *([f"--shard={i}/7"] for i in range(1, 8)),
        ):
            self.assertEqual(self.checks("--select=data-race", *paths), [])


class BaselineTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("src/a.cu", RACY + CONFLICTED)
        self.assertEqual(self.lint("--write-baseline", "known.json").status, 0)

    def against(self, *args):
        return self.lint_json("--baseline", "known.json", *args)

    def test_it_outlives_moved_lines_new_layout_and_a_new_name(self):
        # With one block, the launch would draw a finding too, and the new name changes that line's code.
        racy = RACY.replace("<<<1,", "<<<1024,")
        self.write("src/a.cu", racy + CONFLICTED)
        self.assertEqual(self.lint("--write-baseline", "known.json").status, 0)
        changed = "\n\n" + CONFLICTED + racy.replace("y[i] = x[i] + y[i];", "y[i]=x[i]+y[i]; // Sum.")
        self.write("src/a.cu", changed.replace("add", "sum").replace("\n", "\r\n"))
        outcome = self.against()
        self.assertEqual((outcome.status, outcome.findings), (0, []))
        self.assertIn("in the baseline", outcome.err)
        self.assertNotIn("stale", outcome.err)

    def test_a_copy_of_a_known_fault_is_new(self):
        self.write("src/a.cu", RACY.replace("add", "copy").replace("run", "go") + RACY + CONFLICTED)
        self.assertEqual({finding["kernel"] for finding in self.against().findings}, {"copy"})

    def test_stale_entries_are_told_but_only_where_the_run_can_know(self):
        self.write("b.cu", CLEAN)
        self.assertNotIn("stale", self.against("b.cu").err + self.against("--select=warp-mask").err)
        self.write("src/a.cu", RACY + CONFLICTED.replace("[32][32]", "[32][33]"))
        outcome = self.against()
        self.assertEqual(outcome.status, 0)
        self.assertIn("src/a.cu: stale baseline entry for bank-conflict", outcome.err)

    def test_writing_a_part_anew_keeps_the_rest(self):
        self.write("b.cu", RACY)
        self.lint("b.cu", "--write-baseline=known.json")
        self.assertEqual(self.against().findings, [])
        (self.root / "src/a.cu").unlink()
        self.lint("b.cu", "--write-baseline=known.json")
        entries = json.loads((self.root / "known.json").read_text())["entries"]
        self.assertEqual({entry["file"] for entry in entries}, {"b.cu"})

    def test_what_a_run_could_not_see_is_kept(self):
        self.write("h.cuh", "__global__ void sum(int* p) { *p += 1; }\n")
        for name, threads in (("one", 1), ("many", 32)):
            self.write(f"{name}.cu", f'#include "h.cuh"\nvoid f(int* p) {{ sum<<<1, {threads}>>>(p); }}\n')
        self.write("idle.cu", "// NOLINTNEXTLINE(bank-conflict)\n" + CLEAN)
        self.lint("--write-baseline=known.json")
        whole = (self.root / "known.json").read_text()
        self.lint("--write-baseline=known.json", "h.cuh", "one.cu")
        self.lint("--write-baseline=known.json", "--select=correctness")
        self.lint("--write-baseline=known.json", "src", "--ignore=not-analyzed", "--", "-Din=", "-Dx=")
        self.assertEqual((self.root / "known.json").read_text(), whole)

    def test_shards_may_write_it_at_the_same_time(self):
        for index in range(8):
            self.write(f"{index}.cu", RACY)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda i: self.lint("--write-baseline=known.json", f"--shard={i}/4"), range(1, 5)))
        self.assertEqual(self.against().findings, [])

    def test_a_new_copy_of_a_known_fault_is_fixed(self):
        copy = CONFLICTED.replace("transpose", "flip").replace("turn", "go")
        file = self.write("src/a.cu", RACY + CONFLICTED + copy)
        self.against("--fix")
        self.assertEqual(file.read_text(), RACY + CONFLICTED + copy.replace("[32][32]", "[32][32 + 1]"))

    def test_entries_of_files_that_do_not_use_it_are_not_stale(self):
        self.write(".cudalint.yaml", "baseline: known.json")
        self.write("b.cu", CLEAN)
        self.write("src/.cudalint.yaml", "")
        self.assertNotIn("stale", self.lint().err)

    def test_a_config_can_name_it_and_known_findings_are_not_fixed(self):
        self.write("src/.cudalint.yaml", "baseline: ../known.json")
        self.assertEqual(self.lint("--fix").status, 0)
        self.assertEqual((self.root / "src/a.cu").read_text(), RACY + CONFLICTED)

    def test_version_1_as_it_was_first_written(self):
        entry = (
            '{"file": "src/a.cu", "check": "data-race", "kernel": "add", '
            '"code": "y[i]=x[i]+y[i];", "count": 1}'
        )
        self.write("known.json", f'\ufeff{{"version": 1,\r\n"entries": [{entry}]}}')
        self.assertEqual(self.against("--select=data-race").findings, [])

    def test_a_bad_one_is_named_and_never_overwritten(self):
        for text, cause in {
            RACY: "it is not JSON",
            "[" * 100_000: "it is not JSON",
            "[]": "it is no baseline",
            '{"version": 2, "entries": []}': "needs a newer cudalint",
            '{"version": 1, "entries": [{"file": 3}]}': "entry 1 needs",
        }.items():
            for option in ("--baseline", "--write-baseline"):
                with self.subTest(cause, option=option):
                    file = self.write("known.json", text)
                    outcome = self.lint(option, file)
                    self.assertEqual((outcome.status, file.read_text()), (2, text))
                    self.assertRegex(outcome.err, f"known.json.*{cause}")
        self.assertIn("gone.json: cannot be read", self.lint("--baseline=gone.json").err)
