"""./dev bench reaches the right verdicts. A fake CUDA runtime stands in for the GPU."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import REPOSITORY, TOOLKIT, Outcome, ProjectTest, needs_toolkit

WORKLOAD = """\
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int n)) {
  const int n = trial.size(1001);
  const auto in = trial.random(n);
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) { return 2 * in[i]; });
  trial.onLaunch(4'000'000, [=] { launch(in.device, out, n); });
}
"""

# Both sides include one header and define one macro, as a user's two versions of a file do.
LAUNCHER = """\
#include <csignal>
#include <map>
#include "clock.h"
#define COST {cost}

void launch(const float* in, float* out, int n) {{
  for (int i = 0; i < {end}; i++) out[i] = 2 * in[i] + {offset};
  fakeClockMs += COST;
  {then}
}}
"""
CLOCK = "#pragma once\nextern float fakeClockMs;\nextern cudaError_t fakeError;\n"

# Runs the program, then finds a fault in a before.
SANITIZER = """\
#!/bin/sh
status=${2#*=}
shift 3
echo '========= COMPUTE-SANITIZER'
"$@" || exit
[ "$2" = before ] || exit 0
echo '========= Invalid __global__ read of size 4 bytes'
exit "$status"
"""


def launcher(cost=1, end="n", offset="0", then=""):
    return LAUNCHER.format(cost=cost, end=end, offset=offset, then=then)


def bench(*args, env=None):
    done = subprocess.run(
        [REPOSITORY / "dev", "bench", *args], env=os.environ | (env or {}), capture_output=True, text=True
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def write_pair(folder, manifest="", before=None, after=None, workload=WORKLOAD):
    folder.mkdir()
    files = {
        "sample.toml": manifest,
        "before.cu": before or launcher(),
        "after.cu": after or launcher(),
        "workload.h": workload,
        "clock.h": CLOCK,
    }
    # As an editor on Windows saves them.
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    return folder


def fake_gpu(directory):
    """The environment in which nvcc links the fake runtime, and the fake sanitizer is found."""
    assert TOOLKIT
    runtime = directory / "runtime.o"
    source = REPOSITORY / "test/data/FakeCudaRuntime.cpp"
    subprocess.run([TOOLKIT / "bin/nvcc", "-c", source, "-o", runtime], check=True)
    sanitizer = directory / "compute-sanitizer"
    sanitizer.write_text(SANITIZER)
    sanitizer.chmod(0o755)
    return {
        "NVCC_APPEND_FLAGS": f"--cudart=none -Xlinker={runtime}",
        "PATH": os.pathsep.join([str(directory), str(TOOLKIT / "bin"), os.environ["PATH"]]),
        "CUDA_HOME": "",
        "CUDA_PATH": "",
    }


@needs_toolkit
class VerdictsTest(unittest.TestCase):
    """Building is slow, so two runs serve all these tests: one that should pass and one that should fail."""

    SOUND = {
        "my pair": {"manifest": "gain = 2", "before": launcher(cost=4)},
        "control": {"after": launcher(cost=2)},
        "crash": {"manifest": "bug = true", "before": launcher(then="raise(SIGSEGV);")},
        "hidden": {"manifest": "bug = true"},
        "sanitized": {"manifest": 'bug = true\nsanitizer = "memcheck"'},
        "managed": {"before": launcher(then="cudaMallocManaged(&out, n);")},
    }
    FAULTY = {
        "slow": {"manifest": "gain = 1.2"},
        "unwritten": {"manifest": "size = 77", "after": launcher(end="n - 2")},
        "overrun": {"after": launcher(then="out[n] = 0;")},
        "refused": {"after": launcher(then="fakeError = cudaErrorInvalidValue;")},
        "inexact": {"before": launcher(offset="0.001f")},
        "unchecked": {"manifest": "bug = true", "workload": re.sub(r".*expect.*", "", WORKLOAD)},
    }
    outcomes: dict[str, Outcome] = {}
    pairs: dict[str, dict[str, object]] = {}

    @classmethod
    def setUpClass(cls):
        root = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="cudalint-test-")))
        env = fake_gpu(root)
        for group, pairs in (("sound", cls.SOUND), ("faulty", cls.FAULTY)):
            folders = [write_pair(root / name, **files) for name, files in pairs.items()]
            report = root / f"{group}.json"
            cls.outcomes[group] = bench(*folders, "--json", report, env=env)
            assert report.exists(), cls.outcomes[group].err
            cls.pairs |= {pair["name"]: pair for pair in json.loads(report.read_text())["pairs"]}

    def assert_verdict(self, name, verdict, evidence):
        self.assertEqual(self.pairs[name]["verdict"], verdict)
        self.assertRegex(str(self.pairs[name]["evidence"]), evidence)

    def test_the_status_tells_whether_a_pair_failed(self):
        self.assertEqual({group: o.status for group, o in self.outcomes.items()}, {"sound": 0, "faulty": 1})

    def test_the_table_gives_times_gain_and_bandwidth(self):
        table = " ".join(self.outcomes["sound"].out.split())
        self.assertIn("Fake GPU (sm_80, 1 MiB of L2)", table)
        self.assertIn("copy rate 1000 GB/s", table)
        self.assertIn("| my pair | 4.000 (0%) | 1.000 (0%) | 4.00x | 1 > 4 | 0% | faster |", table)

    def test_a_control_is_shown_as_it_comes_out(self):
        self.assert_verdict("control", "no promise", "^$")
        self.assertIn("0.50x", self.outcomes["sound"].out)

    def test_a_crash_confirms_a_bug_and_spares_the_after(self):
        self.assert_verdict("crash", "confirmed", "crashed")
        self.assertIsNone(self.pairs["crash"]["speedup"])

    def test_the_sanitizer_confirms_a_bug_that_the_results_hide(self):
        self.assert_verdict("hidden", "unconfirmed", "^$")
        self.assert_verdict("sanitized", "confirmed", "^memcheck: Invalid __global__ read")

    def test_managed_memory_is_left_alone_even_if_undeclared(self):
        self.assert_verdict("managed", "not measured", "--managed")

    def test_a_promised_gain_must_show(self):
        self.assert_verdict("slow", "gain missing", "^$")

    def test_a_wrong_side_is_caught_and_not_timed(self):
        self.assert_verdict("unwritten", "after wrong", r"2 of 77 values wrong: \[75\] is -?nan")
        self.assert_verdict("overrun", "after wrong", "wrote outside a buffer")
        self.assert_verdict("refused", "after wrong", "a fake error")
        self.assert_verdict("inexact", "before wrong", "1001 of 1001 values wrong")
        self.assertIsNone(self.pairs["unwritten"]["speedup"])

    def test_a_broken_workload_confirms_nothing(self):
        self.assert_verdict("unchecked", "error", "expects nothing")


class CannotRunTest(ProjectTest):
    def test_without_nvcc_it_skips(self):
        for args in ([], ["--build-only"]):
            outcome = bench(*args, env={"CUDA_HOME": str(self.root)})
            self.assertEqual((outcome.status, outcome.out), (77, ""))
            self.assertIn("skipped: no nvcc", outcome.err)

    @needs_toolkit
    def test_without_a_gpu_it_skips(self):
        outcome = bench("--json", self.root / "bench.json", env={"CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual((outcome.status, outcome.out), (77, ""))
        self.assertIn("skipped: no usable GPU", outcome.err)
        self.assertFalse((self.root / "bench.json").exists())

    @needs_toolkit
    def test_a_pair_that_does_not_compile_is_named(self):
        outcome = bench("--build-only", write_pair(self.root / "typo", after=launcher(then="oops;")))
        self.assertEqual(outcome.status, 2)
        self.assertRegex(outcome.err, r"could not build typo:\n.*after\.cu.*oops")

    def test_a_bad_manifest_gets_its_cause(self):
        causes = {
            "gains = 2": "unknown key 'gains'",
            'gain = "2x"': "'gain' must be a number",
            "size = -1": "'size' must be 0 or more",
            'sanitizer = "valgrind"': "must be one of memcheck",
            "bug = true\ngain = 2": "cannot promise",
            'after = "gone.cu"': "the after file, gone.cu, is missing",
            "[pair]": "[[pair]]",
            "\ngain 2": "line 2",
        }
        for number, (manifest, cause) in enumerate(causes.items()):
            with self.subTest(manifest):
                outcome = bench(write_pair(self.root / str(number), manifest))
                self.assertEqual(outcome.status, 2)
                self.assertIn("sample.toml: ", outcome.err)
                self.assertIn(cause, outcome.err)

    def test_an_unknown_folder_is_an_error(self):
        outcome = bench("no-such-sample")
        self.assertEqual(outcome.status, 2)
        self.assertIn("'no-such-sample' is neither a folder", outcome.err)
