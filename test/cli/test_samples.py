"""Each before in samples/ gets exactly the findings that its sample.toml lists, and each after none."""

import re
import sys
import unittest
from collections import defaultdict

from harness import REPOSITORY, TOOLKIT, needs_toolkit, run_cudalint

sys.path.append(str(REPOSITORY / "tools/harness"))
from pairs import SAMPLES, read_pairs, sample_folders  # noqa: E402

PAIRS = [pair for folder in sample_folders() for pair in read_pairs(folder)]
TOOLKIT_CALL = re.compile(r"cudaMalloc|Symbol|_sync\(|float4")


def name_of(file):
    return str(file.relative_to(SAMPLES))


def checks_in(group):
    lines = run_cudalint("--list-checks").out.splitlines()
    return {name for name, *rest in map(str.split, lines) if rest[0] == group}


def lint(*args):
    """The checks that fire in each file, and the files whose kernels were all examined."""
    outcome = run_cudalint("--format=json", *args, cwd=SAMPLES)
    found = defaultdict(set)
    for finding in outcome.findings:
        found[finding["file"]].add(finding["check"])
    unexamined = {k["file"] for k in outcome.kernels if k["status"] != "analyzed"}
    return found, {k["file"] for k in outcome.kernels} - unexamined


def listed_findings():
    """A step of a ladder is an after that keeps the findings of the pair in which it is the before."""
    afters = {name_of(pair.after): set[str]() for pair in PAIRS}
    befores = {name_of(pair.before): set(pair.findings) for pair in PAIRS}
    return afters | befores | {"transpose.cu": {"bank-conflict"}}


class SamplesTest(unittest.TestCase):
    def test_every_file_is_in_a_pair(self):
        self.assertEqual(set(map(name_of, SAMPLES.rglob("*.cu"))), set(listed_findings()))

    def test_every_default_check_has_a_pair_that_proves_it(self):
        correctness, performance = checks_in("correctness"), checks_in("performance")
        self.assertTrue(correctness and performance)
        own = [pair for pair in PAIRS if pair.findings == [pair.name]]
        self.assertEqual({pair.name for pair in own if pair.bug} - checks_in("advice"), correctness)
        self.assertEqual({pair.name for pair in own if pair.gain >= 1.2}, performance - {"missing-prefetch"})

    def check_default_groups(self, toolkit, files):
        advice, listed = checks_in("advice"), listed_findings()
        found, examined = lint(f"--cuda-path={toolkit}", *files)
        for file in files:
            with self.subTest(file):
                self.assertEqual(found[file], listed[file] - advice)
                # A launch that the GPU refuses is not run, which leaves its kernel partial.
                self.assertEqual(file in examined, "invalid-launch" not in listed[file])

    def test_with_the_built_in_declarations(self):
        self.check_default_groups("none", listed_findings())

    @needs_toolkit
    def test_with_the_toolkit(self):
        # The toolkit's headers are slow to parse, and matter only to a file that calls into them.
        files = [file for file in listed_findings() if TOOLKIT_CALL.search((SAMPLES / file).read_text())]
        self.assertIn("transpose.cu", files)
        self.check_default_groups(TOOLKIT, files)

    def check_advice(self, advice):
        advised = [pair for pair in PAIRS if advice.intersection(pair.findings)]
        self.assertEqual({pair.name for pair in advised} & advice, advice)
        files = [name_of(file) for pair in advised for file in (pair.before, pair.after)]
        found, _ = lint("--cuda-path=none", "--select=advice", *files)
        for pair in advised:
            for check in advice.intersection(pair.findings):
                self.assertIn(check, found[name_of(pair.before)], pair.name)
                self.assertNotIn(check, found[name_of(pair.after)], pair.name)

    def test_advice_fires_before_and_not_after(self):
        self.check_advice(checks_in("advice") - {"unchecked-error"})
