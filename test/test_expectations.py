"""The runner of the expectation files fails when it should."""

from expectations import (
    MalformedComment,
    command_lines,
    idle_quiets,
    read_expectations,
    unpinned,
    wrong_findings,
    wrong_statuses,
)
from harness import TOOLKIT, ProjectTest

RACE = {
    "check": "data-race",
    "severity": "error",
    "file": "t.cu",
    "line": 1,
    "message": "threads race on 'a[i]'",
    "details": ["thread (0,0,0) writes"],
    "help": 'say "atomic" // here',
}
CONFLICT = {**RACE, "check": "bank-conflict", "severity": "warning"}
PARTIAL = {"name": "k", "file": "t.cu", "line": 1, "status": "partial", "reason": "opaque call"}


class RunnerTest(ProjectTest):
    def problems(self, text, findings=(), kernels=()):
        """The kind of each problem."""
        wanted = read_expectations(self.write("t.cu", text), ["data-race", "bank-conflict"])
        found = [
            *wrong_findings(wanted, list(findings), self.root),
            *wrong_statuses(wanted, list(kernels), self.root),
        ]
        return [problem.split(": ")[1] for problem in found]

    def test_met_expectations_pass(self):
        for comment in (
            "expect: data-race",
            'expect: error data-race "race on"',
            'expect: data-race "(0,0,0)", data-race "a[i]"',
            r'expect: data-race "\"atomic\" // here" // quiet: bank-conflict',
        ):
            with self.subTest(comment):
                self.assertEqual(self.problems(f"x; // {comment}\n", [RACE]), [])
        self.assertEqual(self.problems("// expect: data-race, warning bank-conflict", [RACE, CONFLICT]), [])

    def test_the_line_check_severity_and_fragment_all_count(self):
        for text in (
            "\n// expect: data-race",
            "// expect: bank-conflict",
            "// expect: warning data-race",
            '// expect: data-race "other words"',
        ):
            with self.subTest(text):
                self.assertEqual(self.problems(text, [RACE]), ["missing", "unexpected"])

    def test_an_expectation_needs_its_severity(self):
        text = "// expect: data-race\n// expect: error data-race"
        wanted = read_expectations(self.write("t.cu", text), ["data-race"])
        self.assertEqual(list(unpinned(wanted)), [f"{self.root}/t.cu:1: names no severity: data-race"])

    def test_a_quiet_line_must_have_run(self):
        wanted = read_expectations(self.write("t.cu", "// quiet: data-race\n" * 4), ["data-race"])
        fates = [(1, "ran"), (1, "dead"), (2, "dead"), (3, "missed")]
        dump = "".join(f"coverage k at t.cu:{line}: {fate}\n" for line, fate in fates)
        idle = [problem.split(": ")[0] for problem in idle_quiets(wanted, dump, self.root)]
        self.assertEqual(idle, [f"{self.root}/t.cu:2", f"{self.root}/t.cu:3"])

    def test_a_finding_needs_an_expectation(self):
        self.assertEqual(self.problems("x;", [RACE]), ["unexpected"])
        self.assertEqual(self.problems("// quiet: data-race", [RACE]), ["should be quiet"])

    def test_an_included_header_has_expectations_too(self):
        self.write("h.cuh", "// expect: data-race")
        self.assertEqual(self.problems('#include "h.cuh"'), ["missing"])
        self.assertEqual(self.problems('#include "h.cuh"', [{**RACE, "file": "h.cuh"}]), [])

    def test_a_status_must_be_stated_and_true(self):
        self.assertEqual(self.problems("x;", kernels=[PARTIAL]), ["'k' is partial"])
        self.assertEqual(self.problems("// status: partial", kernels=[PARTIAL]), [])
        self.assertEqual(
            self.problems("// status: skipped", kernels=[PARTIAL]), ["'k' is partial", "missing"]
        )

    def test_a_mistyped_comment_is_an_error(self):
        for text in ("// quiet: data-rce", "// expect:", "// expect: data-race why", "// status: fine"):
            with self.subTest(text), self.assertRaises(MalformedComment):
                self.problems(text)

    def test_the_name_and_the_opening_comments_give_the_options(self):
        named = command_lines(self.write("data-race.loops.cu", "// About.\n\n// args: -- '-DA=1 + 2'\n"))
        self.assertEqual(named[0][1:], ["--cuda-path", "none", "--select", "data-race", "--", "-DA=1 + 2"])
        self.assertEqual(len(named), 2 if TOOLKIT else 1)
        needy = command_lines(self.write("t.cu", "// args: --select=all\n// needs: toolkit\n"))
        self.assertEqual(needy, [["t.cu", "--cuda-path", str(TOOLKIT), "--select=all"]] if TOOLKIT else [])
