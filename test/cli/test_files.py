"""Which files are linted, however they are named and saved."""

import json
import os

from cli.programs import CLEAN, RACE_LINE, RACY
from harness import Outcome, ProjectTest

RACY_KERNEL, RACY_LAUNCH = RACY.split("\n\n")


def races(outcome: Outcome) -> list[tuple[str, int]]:
    return [(f["file"], f["line"]) for f in outcome.findings if f["check"] == "data-race"]


class DirectoryTest(ProjectTest):
    def test_the_working_directory_is_searched_as_git_would(self):
        self.write(".gitignore", "generated/\n")
        for name in ("src/a.cu", "generated/b.cu", ".hidden/c.cu", "notes.txt"):
            self.write(name, RACY)
        self.assertEqual(races(self.lint_json()), [("src/a.cu", RACE_LINE)])
        self.assertEqual(races(self.lint_json("notes.txt")), [("notes.txt", RACE_LINE)])

    def test_a_directory_without_cuda_says_so(self):
        outcome = self.lint_json()
        self.assertEqual((outcome.status, outcome.kernels), (0, []))
        self.assertIn("found no CUDA files", outcome.err)

    def test_workers_and_shards_do_not_change_the_findings(self):
        for name in "abcd":
            self.write(f"{name}.cu", RACY)
        serial = self.lint_json("-j1")
        self.assertEqual(len(races(serial)), 4)
        self.assertEqual(self.lint_json("-j", "4"), serial)
        sliced = races(self.lint_json("--shard", "1/2")) + races(self.lint_json("--shard", "2/2"))
        self.assertEqual(sorted(sliced), races(serial))


class HeaderTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("include/add.cuh", RACY_KERNEL + "\n")
        self.write(
            "a.cu",
            '#include "include/add.cuh"\n' + RACY_LAUNCH + RACY.replace("add", "own").replace("run", "go"),
        )
        self.write("sub/b.cu", '#include "../include/add.cuh"\n' + RACY_LAUNCH)

    def test_a_shared_header_is_reported_once(self):
        outcome = self.lint_json()
        self.assertEqual(races(outcome), [("a.cu", RACE_LINE + 2), ("include/add.cuh", RACE_LINE)])
        self.assertEqual([k["name"] for k in outcome.kernels], ["own", "add"])

    def test_a_header_reached_through_a_link_is_still_reported_once(self):
        (self.root / "alias").symlink_to("include")
        self.write("sub/b.cu", '#include "../alias/add.cuh"\n' + RACY_LAUNCH)
        self.assertEqual(len(races(self.lint_json())), 2)

    def test_a_header_alone_reports_nothing_of_its_includers(self):
        outcome = self.lint_json("include/add.cuh")
        self.assertEqual(races(outcome), [("include/add.cuh", RACE_LINE)])
        self.assertEqual([k["name"] for k in outcome.kernels], ["add"])


class StandardInputTest(ProjectTest):
    def test_a_dash_reads_it(self):
        self.assertEqual(races(self.lint_json("-", stdin=RACY.encode())), [("stdin.cu", RACE_LINE)])

    def test_it_stands_for_the_named_file(self):
        self.write("src/a.cu", CLEAN)
        self.write("src/beside.h", "using Real = float;\n")
        unsaved = '#include "beside.h"\n' + RACY.replace("float", "Real")
        outcome = self.lint("--stdin-filename", "src/a.cu", "-", stdin=unsaved.encode())
        self.assertIn(f"src/a.cu:{RACE_LINE + 1}:", outcome.out)
        self.assertIn("y[i] = x[i] + y[i];", outcome.out)


class SavedAsTest(ProjectTest):
    def test_every_encoding_gives_the_same_output(self):
        chinese, french = f"// 向量加法\n{RACY}", f"// déjà vu\n{RACY}"
        variants = {
            "CRLF": chinese.replace("\n", "\r\n").encode(),
            "byte order mark": chinese.encode("utf-8-sig"),
            "UTF-16": chinese.replace("\n", "\r\n").encode("utf-16"),
            "UTF-16, big-endian": f"\ufeff{chinese}".encode("utf-16-be"),
            "GBK": chinese.encode("gbk"),
            "Latin-1": french.encode("latin-1"),
            "no last newline": chinese.rstrip().encode(),
        }
        clean = self.lint(self.write("a.cu", chinese))
        self.assertIn("[data-race]", clean.out)
        for name, contents in variants.items():
            with self.subTest(name):
                self.assertEqual(self.lint(self.write("a.cu", contents)), clean)
        self.assertEqual(self.lint("--stdin-filename=a.cu", stdin=variants["UTF-16"]), clean)

    def test_no_break_spaces_are_spaces(self):
        self.write("a.cu", RACY.replace("  ", "\xa0\u3000"))
        self.assertEqual(races(self.lint_json()), [("a.cu", RACE_LINE)])

    def test_reports_stay_valid_when_they_quote_bytes_that_are_not_utf_8(self):
        source = RACY.replace("y[i] =", "y[/* 向量 */ i] =")
        self.write("a.cu", (source + '__global__ void k() { static_assert(0, "错误"); }\n').encode("gbk"))
        for name in ("json", "sarif", "gitlab"):
            with self.subTest(name):
                self.assertIn("data-race", json.dumps(json.loads(self.lint(f"--format={name}").out)))
        for name in ("text", "concise", "github"):
            with self.subTest(name):
                self.assertIn("data-race", self.lint(f"--format={name}").out)
        self.lint("--html=page.html")
        self.assertIn("data-race", (self.root / "page.html").read_text(encoding="utf-8"))

    def test_what_cannot_be_read_is_named_with_its_cause(self):
        for encoding in ("utf-32", "utf-16-le"):
            with self.subTest(encoding):
                outcome = self.lint(self.write("a.cu", RACY.encode(encoding)))
                self.assertEqual(outcome.status, 2)
                self.assertRegex(outcome.err, r"a\.cu: .*UTF-32 or in UTF-16 without a byte order mark")

    def test_odd_paths(self):
        names = ["-dash.cu", "a b/c d.cu", "it's [1]*,$x.cu", "ядро/内核.cu"]
        for name in names:
            self.write(name, RACY)
        self.assertEqual(races(self.lint_json()), [(name, RACE_LINE) for name in names])

    def test_a_name_that_is_not_utf_8_still_gives_valid_json(self):
        self.write(os.fsdecode(b"caf\xe9.cu"), RACY)
        self.assertEqual(races(self.lint_json()), [("caf\ufffd.cu", RACE_LINE)])

    def test_an_empty_file_is_clean(self):
        outcome = self.lint_json(self.write("a.cu", ""))
        self.assertEqual((outcome.status, outcome.kernels), (0, []))

    def test_a_binary_file_is_refused_by_name(self):
        outcome = self.lint(self.write("a.cu", b"\x7fELF\x02\x01\x01" + bytes(64) + bytes(range(256))))
        self.assertEqual((outcome.status, outcome.out), (2, ""))
        self.assertRegex(outcome.err, r"error: .*a\.cu")
