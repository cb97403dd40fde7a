""".cudalint.yaml."""

import json

from cli.programs import BROKEN, CLEAN, CONFLICTED, RACY, UNLAUNCHED
from harness import ProjectTest

CONFIG = ".cudalint.yaml"
RACE = ("a.cu", "data-race")
CONFLICT = ("a.cu", "bank-conflict")


class SelectionTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", RACY + CONFLICTED)

    def test_every_spelling_gives_the_same(self):
        text = "# Ours.\nselect:\n  - data-race  # the worst\n  - bank-*\nignore:\n"
        spellings: list[str | bytes] = [
            text,
            "select: data-race, bank-conflict",
            "select: [data-race, 'cudalint-bank-conflict']",
            "select: >\n  data-race,\n  bank-conflict,\n",
            "\ufeff" + text.replace("\n", "\r\n"),
            text.encode("utf-16"),
            text.replace(" ", "\xa0"),
            "---\n" + text + "...\n",
        ]
        for spelling in spellings:
            with self.subTest(spelling):
                self.write(CONFIG, spelling)
                self.assertEqual(self.checks(), [RACE, CONFLICT])

    def test_an_empty_config_is_none(self):
        plain = self.checks()
        for text in ("", "# Nothing yet.\n", "\ufeff"):
            self.write(CONFIG, text)
            self.assertEqual(self.checks(), plain)

    def test_the_command_line_wins(self):
        self.write(CONFIG, "select: bank-conflict\nignore: data-race")
        self.assertEqual(self.checks("--select=data-race"), [RACE])
        self.assertEqual(self.checks("--extend-select=data-race"), [RACE, CONFLICT])
        self.assertEqual(self.checks("--ignore=bank-conflict"), [])
        self.assertIn(RACE, self.checks("--no-config"))
        self.assertEqual(self.checks("--config", self.write("other.yaml", "select: data-race")), [RACE])

    def test_the_nearest_wins_unless_it_extends(self):
        self.write(CONFIG, "select: data-race")
        self.write("sub/b.cu", RACY + CONFLICTED)
        self.write(f"sub/{CONFIG}", "select: bank-conflict")
        self.assertEqual(self.checks(), [RACE, ("sub/b.cu", "bank-conflict")])
        self.write(f"sub/{CONFIG}", f"extend: ../{CONFIG}\nextend-select: bank-conflict")
        self.assertEqual(self.checks("sub"), [("sub/b.cu", "data-race"), ("sub/b.cu", "bank-conflict")])

    def test_per_file_ignores(self):
        self.write("tests/deep/b.cu", RACY + CONFLICTED)
        self.write(
            CONFIG, "select: data-race,bank-*\nper-file-ignores:\n  tests/: performance\n  'a.*': [data-race]"
        )
        self.assertEqual(self.checks(), [CONFLICT, ("tests/deep/b.cu", "data-race")])

    def test_bare_patterns_hold_below_an_extending_config(self):
        self.write("tests/b.cu", RACY)
        self.write(CONFIG, "select: data-race\nper-file-ignores: {tests/: data-race}")
        self.write(f"tests/{CONFIG}", f"extend: ../{CONFIG}")
        self.assertEqual(self.checks(), [RACE])

    def test_a_header_with_no_config_goes_by_its_includers(self):
        self.write("lib/k.h", RACY)
        self.write("app/b.cu", '#include "../lib/k.h"\n')
        self.assertEqual(self.lint("app", "--write-baseline=app/known.json").status, 0)
        for text in ("baseline: known.json", "exclude: ../lib", "per-file-ignores: {../lib/k.h: all}"):
            with self.subTest(text):
                self.write(f"app/{CONFIG}", text)
                self.assertEqual(self.checks("app", "--select=data-race"), [])

    def test_not_analyzed_stays_off_under_a_later_select(self):
        self.write("a.cu", BROKEN)
        self.write(CONFIG, "ignore: not-analyzed")
        self.assertEqual(self.checks("--select=data-race"), [])

    def test_what_is_shown_reads_back_as_the_same_config(self):
        self.write(
            CONFIG,
            "select: data-race\narch: sm_90\nflags: -DA=1\nexclude: ['*.x']\nlaunches: {k: {block: 64}}",
        )
        shown = self.lint("--show-config", "a.cu").out
        self.assertIn("arch: sm_90", shown)
        self.write(CONFIG, shown)
        self.assertEqual(self.lint("--show-config").out, shown)


class ExcludeTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("third_party/lib/b.cu", RACY)
        self.write(CONFIG, "select: data-race\nexclude: [third_party, ./src/*_gen.cu]")

    def test_a_search_leaves_them_out(self):
        self.write("src/a_gen.cu", RACY)
        self.write("other/src/a_gen.cu", RACY)
        self.write(f"third_party/lib/{CONFIG}", "broken: [")
        outcome = self.lint_json()
        self.assertEqual((outcome.status, [f["file"] for f in outcome.findings]), (1, ["other/src/a_gen.cu"]))

    def test_a_named_file_is_linted_unless_forced(self):
        self.assertEqual(self.lint("third_party/lib/b.cu").status, 1)
        self.assertEqual(self.lint("third_party/lib/b.cu", "--force-exclude").status, 0)
        given = ("--stdin-filename=third_party/new.cu", "--force-exclude")
        self.assertEqual(self.lint(*given, stdin=RACY.encode()).status, 0)

    def test_an_excluded_header_is_neither_reported_nor_fixed(self):
        header = self.write("third_party/tile.cuh", CONFLICTED)
        self.write("a.cu", '#include "third_party/tile.cuh"\n')
        self.assertEqual(self.checks("--select=bank-conflict", "--fix"), [])
        self.assertEqual(header.read_text(), CONFLICTED)


class BuildSettingsTest(ProjectTest):
    def kernel(self, *args):
        [kernel] = self.lint_json("project/src/a.cu", *args).kernels
        return kernel

    def test_flags_start_at_the_config(self):
        self.write("project/src/a.cu", UNLAUNCHED)
        self.write("project/my headers/name.h", "#define clear NAME\n")
        for flags in (
            "['-Imy headers', -include name.h, -DNAME=named]",
            "-I'my headers' -include name.h -gencode arch=compute_80,code=sm_80 -DNAME=named",
            "-I'my headers', -include name.h,-DNAME=named",
        ):
            with self.subTest(flags):
                self.write(f"project/{CONFIG}", f"flags: {flags}")
                self.assertEqual(self.kernel()["name"], "named")
        self.assertEqual(self.kernel("--", "-DNAME=later")["name"], "later")

    def test_arch_and_database(self):
        source = self.write("project/src/a.cu", UNLAUNCHED)
        entry = {
            "directory": str(self.root),
            "file": str(source),
            "command": "nvcc -Dclear=built -arch=sm_75 a.cu",
        }
        self.write("project/far/away/compile_commands.json", json.dumps([entry]))
        self.write(f"project/{CONFIG}", "compile-commands: far/away\narch: sm_90")
        self.assertEqual((self.kernel()["name"], self.kernel()["arch"]), ("built", "sm_90"))
        self.assertEqual(self.kernel("--arch=sm_86")["arch"], "sm_86")

    def test_each_kernel_gets_its_launch(self):
        other = "template <class T>" + UNLAUNCHED.replace("clear(float", "wipe(T")
        self.write("a.cu", UNLAUNCHED + other + CLEAN)
        self.write(CONFIG, "launches:\n  '*': {block: 64}\n  wipe:\n    block: [96, 1]\n    grid: 5,1")
        launches = [kernel["launch"] for kernel in self.lint_json().kernels]
        self.assertEqual([launch["block"][0] for launch in launches], [64, 96, 256])
        self.assertEqual(launches[1]["grid"], [5, 1, 1])


class MistakeTest(ProjectTest):
    def test_each_gives_its_line_and_exits_with_2(self):
        mistakes = {
            "selct: all": "unknown key 'selct'; did you mean 'select'?",
            "extend_select: all": "did you mean 'extend-select'?",
            "colour: red": "unknown key 'colour'; the keys are extend, select",
            "ignore: [data-rce]": "unknown check 'data-rce'; did you mean 'data-race'?",
            "per-file-ignores: {a.cu: bank-conflct}": "did you mean 'bank-conflict'?",
            "per-file-ignores: [a.cu]": "expected patterns with their checks",
            "launches: {k: {blok: 32}}": "did you mean 'block'?",
            "launches: {k: {block: 0}}": "expected one to three positive numbers",
            "launches: {'k[': {block: 32}}": "invalid glob",
            "--- {select: all}": "a config is one document",
            "arch: ampere": "expected a GPU such as sm_80",
            "select: {a: b}": "expected a list",
            "exclude: [*.cu]": "in quotes",
            "flags: -DB": "'flags' is given twice",
            "extend: gone.yaml": "cannot extend 'gone.yaml'",
            f"extend: {CONFIG}": "makes a cycle",
            "select: a: b": "not valid YAML: illegal map value",
        }
        self.write("a.cu", CLEAN)
        for line, message in mistakes.items():
            with self.subTest(line):
                self.write(CONFIG, f"# A comment.\nflags: -DA\n{line}")
                outcome = self.lint("a.cu")
                self.assertEqual(outcome.status, 2)
                self.assertIn(f"{CONFIG}:3: ", outcome.err)
                self.assertIn(message, outcome.err)

    def test_a_stray_comma_is_an_error(self):
        self.write(CONFIG, ",")
        self.assertIn(f"{CONFIG}:1: expected keys", self.lint().err)

    def test_a_broken_config_costs_only_its_own_files(self):
        self.write("a.cu", RACY)
        self.write("sub/b.cu", RACY)
        self.write(f"sub/{CONFIG}", "selct: all")
        outcome = self.lint_json("--select=data-race")
        self.assertEqual((outcome.status, [f["file"] for f in outcome.findings]), (2, ["a.cu"]))
