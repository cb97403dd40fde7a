"""Options, output streams and exit statuses."""

import re
import subprocess

from cli.programs import BROKEN, CLEAN, RACE_LINE, RACY, UNLAUNCHED
from harness import CUDALINT, REPOSITORY, TOOLKIT, ProjectTest, needs_toolkit

ESCAPE = "\x1b["


class UsageTest(ProjectTest):
    def test_a_mistake_is_named_and_exits_with_2(self):
        mistakes = {
            "--selct all": "unknown option '--selct'; did you mean '--select'?",
            "-format=json": "did you mean '--format'?",
            "-Iinclude": "compiler flags go after '--'",
            "--select data-rce": "unknown check 'data-rce'; did you mean 'data-race'?",
            "--explain datarace": "did you mean 'data-race'?",
            "--select": "--select needs a value",
            "--select --report": "--select needs a value",
            "--ignore=,": "--ignore expects a comma-separated list",
            "--report=yes": "--report takes no value",
            "--format xml": "--format expects text, concise, json, sarif, github or gitlab, not 'xml'",
            "--color yes": "--color expects auto, always or never",
            "--arch ampere": "--arch expects a GPU such as sm_80",
            "--block 32,0": "--block expects one to three positive numbers",
            "--block 32x8": "--block expects",
            "--grid 1,2,3,4": "--grid expects",
            "--grid 99999999999999999999": "--grid expects",
            "-j 0": "-j expects a positive number",
            "--shard 0/2": "--shard expects I/N",
            "--shard 3/2": "--shard expects I/N",
            "--stdin-filename b.cu": "no PATH is '-'",
            "--cuda-path nowhere": "nowhere",
            "-p nowhere": "nowhere",
        }
        self.write("a.cu", CLEAN)
        for words, message in mistakes.items():
            with self.subTest(words):
                outcome = self.lint("a.cu", *words.split())
                self.assertEqual((outcome.status, outcome.out), (2, ""))
                self.assertIn(message, outcome.err)

    def test_version(self):
        self.assertRegex(self.lint("--version").out, r"^cudalint \d+\.\d+\.\d+\n$")

    def test_help_and_the_manual_list_the_same_options(self):
        outcome = self.lint("--help")
        self.assertEqual(outcome.status, 0)
        listed = set(re.findall(r"^  (-[\w-]+)", outcome.out, re.MULTILINE))
        manual = (REPOSITORY / "docs/usage.md").read_text(encoding="utf-8")
        self.assertIn("--select", listed)
        self.assertEqual(set(re.findall(r"^\| `(--?\w[\w-]*)", manual, re.MULTILINE)), listed)

    def test_a_failed_write_exits_with_2(self):
        with self.write("read-only", "").open() as unwritable:
            done = subprocess.run([CUDALINT, "--help"], stdout=unwritable, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write standard output", done.stderr)


class ExitStatusTest(ProjectTest):
    def test_nothing_to_report_is_0(self):
        outcome = self.lint(self.write("a.cu", CLEAN))
        self.assertEqual((outcome.status, outcome.out), (0, ""))
        self.assertIn("1 file, 1 kernel examined: no findings.", outcome.err)

    def test_findings_are_1_unless_exit_zero(self):
        self.write("a.cu", RACY)
        outcome = self.lint("--select=data-race")
        self.assertEqual(outcome.status, 1)
        self.assertIn("1 kernel examined: 1 error.", outcome.err)
        lenient = self.lint("--select=data-race", "--exit-zero")
        self.assertEqual((lenient.status, lenient.out), (0, outcome.out))

    def test_a_missing_file_is_2_and_the_others_are_still_linted(self):
        self.write("a.cu", RACY)
        outcome = self.lint("gone.cu", "a.cu", "--exit-zero")
        self.assertEqual(outcome.status, 2)
        self.assertIn("cannot read 'gone.cu': No such file or directory", outcome.err)
        self.assertIn("[data-race]", outcome.out)

    def test_a_skipped_kernel_is_a_finding_whatever_is_selected(self):
        self.write("a.cu", BROKEN)
        outcome = self.lint_json("--select", "data-race")
        self.assertEqual((outcome.status, [f["check"] for f in outcome.findings]), (1, ["not-analyzed"]))
        ignored = self.lint("--ignore", "not-analyzed")
        self.assertEqual(ignored.status, 0)
        self.assertIn("0 kernels examined, 1 skipped", ignored.err)

    def test_an_error_in_host_code_is_only_a_remark(self):
        outcome = self.lint(self.write("a.cu", CLEAN + "int other() { return undeclared(); }\n"))
        self.assertEqual((outcome.status, outcome.out), (0, ""))
        self.assertIn("cudalint: remark: ", outcome.err)


class OutputTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", RACY)

    def test_text_quotes_the_source(self):
        self.assertIn("y[i] = x[i] + y[i];", self.lint().out)

    def test_concise_is_one_line_a_finding(self):
        outcome = self.lint("--format", "concise", "--select", "data-race")
        self.assertRegex(outcome.out, rf"^a\.cu:{RACE_LINE}:\d+: error: .+ \[data-race\]\n$")

    def test_lists_of_checks_add_up(self):
        self.assertEqual(self.lint("--select", "advice", "--ignore", "advice").status, 0)
        self.assertIn("[data-race]", self.lint("--select", "data-race", "--select", "advice").out)
        self.assertIn("[data-race]", self.lint("--select", "advice", "--extend-select", "advice, data-*").out)
        self.assertNotIn("[data-race]", self.lint("--ignore", "correctness").out)

    def test_the_summary_says_when_advice_was_left_out(self):
        has_advice = bool(re.search(r"^\S+ +advice ", self.lint("--list-checks").out, re.MULTILINE))
        self.assertEqual("--select all" in self.lint().err, has_advice)
        self.assertNotIn("--select all", self.lint("--select", "all").err)

    def test_colour_follows_the_option_and_then_the_environment(self):
        self.assertNotIn(ESCAPE, self.lint().out)
        self.assertIn(ESCAPE, self.lint(env={"FORCE_COLOR": "1"}).out)
        self.assertNotIn(ESCAPE, self.lint(env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).out)
        self.assertNotIn(ESCAPE, self.lint("--color=never", env={"FORCE_COLOR": "1"}).out)
        self.assertIn(ESCAPE, self.lint("--color=always", env={"NO_COLOR": "1"}).out)

    def test_the_report_follows_the_findings_but_leaves_json_alone(self):
        plain, reported = self.lint().out, self.lint("--report").out
        self.assertTrue(reported.startswith(plain))
        self.assertIn("add", reported.removeprefix(plain))
        self.assertEqual(self.lint_json("--report").out, self.lint_json().out)

    def test_html_is_written_besides_the_findings(self):
        outcome = self.lint("--html", "page.html")
        self.assertEqual((outcome.status, outcome.out), (1, self.lint().out))
        self.assertIn("data-race", (self.root / "page.html").read_text(encoding="utf-8"))

    def test_an_unwritable_page_is_2(self):
        outcome = self.lint("--html", "nowhere/page.html")
        self.assertEqual(outcome.status, 2)
        self.assertIn("cannot write 'nowhere/page.html'", outcome.err)


class TargetTest(ProjectTest):
    def test_block_and_grid_are_the_launch_of_an_unlaunched_kernel(self):
        [kernel] = self.lint_json(self.write("a.cu", UNLAUNCHED), "--block", "96", "--grid=5,1").kernels
        self.assertEqual((kernel["launch"]["block"], kernel["launch"]["grid"]), ([96, 1, 1], [5, 1, 1]))

    def test_arch_decides_which_code_is_seen(self):
        self.write("a.cu", f"#if __CUDA_ARCH__ >= 900\n{UNLAUNCHED}#endif\n")
        self.assertEqual([k["status"] for k in self.lint_json("--arch", "sm_80").kernels], ["skipped"])
        for args in (["--arch", "sm_90a"], []):
            kernels = self.lint_json(*args).kernels
            self.assertEqual([(k["arch"], k["status"]) for k in kernels], [("sm_90", "analyzed")])

    def test_what_follows_two_dashes_goes_to_the_compiler(self):
        self.write("a.cu", UNLAUNCHED)
        [kernel] = self.lint_json("--", "-O3", "-Dclear=renamed", "--expt-relaxed-constexpr").kernels
        self.assertEqual(kernel["name"], "renamed")


@needs_toolkit
class ResourcesTest(ProjectTest):
    def measure(self, *args, stdin=b""):
        return self.lint_json(f"--cuda-path={TOOLKIT}", "--resources", *args, stdin=stdin)

    def test_registers_come_from_nvcc_whatever_the_paths_and_macros_hold(self):
        self.write("head, $ers/factor.h", "#define FACTOR PRODUCT(1.0f, 2.0f)\n")
        source = self.write("it's $x/a.cu", '#include "factor.h"\n' + CLEAN.replace("2.0f", "FACTOR"))
        outcome = self.measure(source, "--", r"-Ihead\, $ers", r"-DPRODUCT(a\,b)=(a*b)")
        self.assertNotIn("no registers", outcome.err)
        self.assertGreater(outcome.kernels[0]["resources"]["registers"], 0)

    def test_a_static_kernel_gets_them_too(self):
        [kernel] = self.measure(self.write("a.cu", f"static {CLEAN}")).kernels
        self.assertIsNotNone(kernel["resources"])

    def test_a_file_that_nvcc_refuses_is_still_linted(self):
        outcome = self.measure("-", stdin=f"{CLEAN}int other() {{ return undeclared(); }}\n".encode())
        self.assertEqual((outcome.status, outcome.kernels[0]["resources"]), (0, None))
        self.assertRegex(outcome.err, r"no registers or spills: nvcc failed: .*stdin\.cu.*undeclared")
