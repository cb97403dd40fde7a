"""What --fix writes.

In test/fixes/CHECK, each NAME.cu has a finding of that check. It becomes NAME.fixed, or stays as it is if
there is no such file.
"""

import shutil
import subprocess
import unittest

from harness import REPOSITORY, TOOLKIT, ProjectTest, needs_toolkit

CASES = REPOSITORY / "test/fixes"
SAMPLES = REPOSITORY / "samples"
FIXABLE = sorted(folder.name for folder in CASES.iterdir())
# The samples of a check's fixes, where they are not just the one of its name.
REWRITTEN = {
    "array-of-structs": ["split-structs"],
    "atomic-contention": ["warp-sum"],
    "warp-divergence": ["sequential-addressing"],
    "bank-conflict": ["bank-conflict", "flat-padding", "swizzle"],
    "uncoalesced-access": ["uncoalesced-access", "narrow-block", "staged-tile", "warp-per-row"],
    "block-size": ["block-size", "one-thread-blocks"],
    "local-memory": ["static-table"],
    "low-parallelism": ["low-parallelism", "split-blocks"],
}
FIX_ALL = ("--fix", "--unsafe-fixes", "--extend-select=double-promotion")


class PairsTest(ProjectTest):
    maxDiff = None

    def test_each_file_becomes_its_pair_and_settles(self):
        shutil.copytree(CASES, self.root, dirs_exist_ok=True)
        files = sorted(self.root.rglob("*.cu"))
        before = self.lint_json(FIX_ALL[-1]).findings
        after = self.lint_json(*FIX_ALL)
        self.assertNotIn("compile error", after.err)
        for file in files:
            name = file.relative_to(self.root)
            with self.subTest(str(name)):
                finding = (str(name), file.parent.name)
                self.assertIn(finding, {(each["file"], each["check"]) for each in before})
                fixed = file.with_suffix(".fixed")
                self.assertEqual(file.read_text(), (fixed if fixed.exists() else CASES / name).read_text())
                remains = finding in {(each["file"], each["check"]) for each in after.findings}
                self.assertEqual(remains, not fixed.exists())
        self.assertEqual([each for each in after.findings if each["fix"]], [])
        self.assertEqual(self.lint("--diff", *FIX_ALL).out, "")

    def check_samples(self, checks, *options):
        for check in checks:
            self.write(f"{check}.cu", (SAMPLES / check / "before.cu").read_text())
        self.lint(*FIX_ALL, *options)
        for check in checks:
            with self.subTest(check):
                self.assertEqual(
                    (self.root / f"{check}.cu").read_text(), (SAMPLES / check / "after.cu").read_text()
                )

    def test_each_sample_becomes_its_after(self):
        names = [name for check in FIXABLE for name in REWRITTEN.get(check, [check])]
        self.check_samples([name for name in names if name != "missing-prefetch"])

    @needs_toolkit
    def test_the_prefetch_has_the_signature_of_the_toolkit(self):
        version = subprocess.run([f"{TOOLKIT}/bin/nvcc", "--version"], capture_output=True, text=True).stdout
        if int(version.partition("release ")[2].partition(".")[0]) < 13:
            self.skipTest("the sample is written for CUDA 13")
        self.check_samples(["missing-prefetch"], f"--cuda-path={TOOLKIT}")


TILE = (SAMPLES / "bank-conflict/before.cu").read_text()
PADDED = (SAMPLES / "bank-conflict/after.cu").read_text()
UNGUARDED = (SAMPLES / "missing-bounds-check/before.cu").read_text()
GUARDED = (SAMPLES / "missing-bounds-check/after.cu").read_text()


class OptionsTest(ProjectTest):
    def test_unsafe_fixes_must_be_asked_for(self):
        tile, add = self.write("tile.cu", TILE), self.write("add.cu", UNGUARDED)
        plain = self.lint("--unsafe-fixes")
        self.assertIn("1 fixable with --fix, and 1 more with --fix --unsafe-fixes.", plain.err)
        self.assertEqual(tile.read_text(), TILE)
        fixed = self.lint("--fix", "--format=concise")
        self.assertEqual((tile.read_text(), add.read_text()), (PADDED, UNGUARDED))
        self.assertEqual((fixed.status, fixed.out.count("\n")), (1, 1))
        self.assertIn("Fixed 1 finding in 1 file", fixed.err)
        self.assertEqual(self.lint(*FIX_ALL).status, 0)

    def test_an_array_that_is_indexed_flat_is_not_padded(self):
        self.write("tile.cu", TILE.replace("= tile[", "= tile[0][threadIdx.x + 32] + tile["))
        [finding] = self.lint_json("--select=bank-conflict").findings
        self.assertIsNone(finding["fix"])

    def test_the_summary_counts_only_fixes_that_will_apply(self):
        text = (CASES / "incomplete-coverage/would-overrun.cu").read_text()
        file = self.write("k.cu", text)
        for options in ([], FIX_ALL):
            outcome = self.lint(*options)
            self.assertNotIn("fixable", outcome.err)
            self.assertIn("= the fix was withdrawn: it brings a finding of ", outcome.out)
        self.assertEqual(file.read_text(), text)
        self.assertIn("1 fix was not tried; --diff --unsafe-fixes shows", self.lint_json().err)

    def test_a_large_run_tries_only_some_fixes(self):
        for number in range(12):
            self.write(f"k{number}.cu", TILE)
        self.assertIn("6 fixable with --fix.\n6 fixes were not tried; --diff shows", self.lint().err)

    def test_text_shows_the_new_lines(self):
        self.write("tile.cu", TILE)
        self.write("add.cu", UNGUARDED)
        out = self.lint().out
        self.assertIn(
            "fix: pad the rows of 'tile' to 33\n    3 |   __shared__ float tile[32][32 + 1];\n", out
        )
        self.assertIn("unsafe fix: test that i < n\n    4 |   if (i >= n) return;\n\n", out)

    @unittest.skipUnless(shutil.which("patch"), "needs patch")
    def test_the_diff_is_what_fix_would_write(self):
        before, after = (
            (a + b.replace("launch", "start")).rstrip() for a, b in [(TILE, UNGUARDED), (PADDED, GUARDED)]
        )
        file = self.write("my src/k.cu", before)
        outcome = self.lint("--diff", *FIX_ALL)
        self.assertEqual((outcome.status, file.read_text(), outcome.out.count("\n@@")), (1, before, 2))
        subprocess.run(["patch", "-sp0"], cwd=self.root, input=outcome.out.encode(), check=True)
        self.assertEqual(file.read_text(), after)

    def test_standard_input_is_fixed_to_standard_output(self):
        file = self.write("k.cu", "// On the disk.\n")
        for text in (TILE, PADDED):
            outcome = self.lint("--fix", "--stdin-filename=k.cu", stdin=text.encode())
            self.assertEqual((outcome.status, outcome.out), (0, PADDED))
        self.assertEqual(file.read_text(), "// On the disk.\n")
        self.assertEqual(self.lint("--fix", "-", "k.cu").status, 2)

    def test_checks_that_are_not_selected_judge_fixes_and_stay_silent(self):
        text = (CASES / "incomplete-coverage/would-overrun.cu").read_text()
        file, add = self.write("k.cu", text), self.write("add.cu", UNGUARDED)
        findings = self.lint_json("--fix", "--unsafe-fixes", "--select=incomplete-coverage").findings
        self.assertEqual([(each["check"], each["fix"]) for each in findings], [("incomplete-coverage", None)])
        self.assertEqual((file.read_text(), add.read_text()), (text, UNGUARDED))


class FilesTest(ProjectTest):
    def test_encodings_and_line_ends_are_kept(self):
        forms = [
            ("utf-8", "\r\n", "größe"),
            ("utf-8", "\r", ""),
            ("utf-8-sig", "\n", "größe"),
            ("latin-1", "\r\n", "größe"),
            ("gbk", "\n", "线程索引"),
            ("utf-16", "\r\n", "线程😀"),
            ("utf-16-be", "\n", "größe"),
        ]

        def saved(text, encoding, end, word):
            marked = "\ufeff" + text if encoding == "utf-16-be" else text
            return marked.replace("  int i", f"  /* {word} */ int i").replace("\n", end).encode(encoding)

        files = [self.write(f"k{number}.cu", saved(UNGUARDED, *form)) for number, form in enumerate(forms)]
        edits = {each["file"]: each["fix"]["edits"] for each in self.lint_json().findings}
        self.assertEqual(self.lint(*FIX_ALL).status, 0)
        for file, form in zip(files, forms, strict=True):
            with self.subTest(form):
                self.assertEqual(file.read_bytes(), saved(GUARDED, *form))
                [edit] = edits[file.name]
                head = UNGUARDED.partition("\n  y[i]")[0]
                self.assertEqual((edit["offset"], edit["length"]), (len(saved(head, *form)), 0))
                self.assertEqual(edit["text"], f"{form[1]}  if (i >= n) return;")

    def test_links_and_modes_are_kept(self):
        target = self.write("real/tile.cu", TILE)
        target.chmod(0o750)
        (self.root / "link.cu").symlink_to(target)
        self.assertEqual(self.lint("--fix", "link.cu").status, 0)
        self.assertTrue((self.root / "link.cu").is_symlink())
        self.assertEqual((target.read_text(), target.stat().st_mode & 0o7777), (PADDED, 0o750))
        self.assertEqual(list(target.parent.iterdir()), [target])

    def test_a_read_only_file_is_left_alone(self):
        file = self.write("tile.cu", TILE)
        file.chmod(0o444)
        outcome = self.lint("--fix")
        self.assertEqual((outcome.status, file.read_text()), (2, TILE))
        self.assertIn("cannot fix 'tile.cu': it is read-only", outcome.err)

    def test_a_shared_header_is_edited_once(self):
        kernel, _, launch = TILE.partition("void launch")
        header = self.write("tile.cuh", kernel)
        (self.root / "alias.h").symlink_to(header)
        self.write("a.cu", f'#include "tile.cuh"\nvoid a{launch}')
        self.write("b.cu", f'#include "alias.h"\nvoid b{launch}')
        outcome = self.lint("--fix")
        self.assertEqual((outcome.status, header.read_text()), (0, PADDED.partition("void launch")[0]))
        self.assertIn("Fixed 1 finding in 1 file", outcome.err)

    def test_a_fix_that_breaks_another_includer_is_withdrawn(self):
        kernel, _, launch = UNGUARDED.partition("void launch")
        header = self.write("add.cuh", kernel)
        self.write("a.cu", f'#include "add.cuh"\nvoid a{launch}')
        self.write("b.cu", '#define return undeclared()\n#include "add.cuh"\n')
        self.assertEqual(self.lint(*FIX_ALL).status, 1)
        self.assertEqual(header.read_text(), kernel)
