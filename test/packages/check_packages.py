"""The wheel, the tarball and the .deb, under glibc 2.28. `./dev package` runs this on what it has built."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import REPOSITORY

PACKAGES = Path(os.environ["CUDALINT_PACKAGES"])
OLD_RUNTIME = Path(os.environ["CUDALINT_OLD_RUNTIME"])
OLD_GLIBC = OLD_RUNTIME / f"{platform.machine()}-conda-linux-gnu/sysroot/lib64"
TOOLS = Path(sys.executable).parent
WHEEL_MARK = "URL-OR-ABSOLUTE-PATH-OF-THE-WHEEL"

# Only n = 280548 passes the test, so the launch is reached through Z3 or not at all.
NEEDS_THE_SOLVER = """\
#include <cstdlib>
__global__ void count(int* total) { *total += 1; }
int main(int, char** argv) {
  int n = atoi(argv[1]);
  if ((n ^ 0x5a5a5) * 3 != 370371) return 1;
  int* total;
  cudaMalloc(&total, sizeof(int));
  count<<<1, 32 + n % 2>>>(total);
}
"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def package(pattern: str) -> Path:
    [file] = PACKAGES.glob(pattern)
    return file


class PackagesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="cudalint-test-")))

    def lint(self, program: Path, *args: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = {
            "XDG_CACHE_HOME": str(self.root / "cache"),
            "LD_LIBRARY_PATH": f"{OLD_GLIBC}:{OLD_RUNTIME}/lib",
            **variables,
        }
        command = [program, "--cuda-path=none", *args]
        return subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)

    def check_installation(self, prefix: Path) -> None:
        program = prefix / "bin/cudalint"
        self.assertTrue(list(prefix.glob("lib/cudalint/clang/*/include/stddef.h")))
        sample = REPOSITORY / "samples/transpose.cu"
        here = self.lint(program, sample, "--no-cache", LD_LIBRARY_PATH="")
        self.assertIn("[bank-conflict]", here.stdout, here.stderr)

        # Started by hand, the loader would be /proc/self/exe, from which the headers are found.
        run(TOOLS / "patchelf", "--set-interpreter", OLD_GLIBC / "ld-2.28.so", program)
        loaded = re.findall(r"(/\S+) \(0x", self.lint(program, LD_TRACE_LOADED_OBJECTS="1").stdout)
        self.assertIn(str(OLD_GLIBC / "libc.so.6"), loaded)
        self.assertEqual(
            [file for file in loaded if not file.startswith((str(OLD_RUNTIME), str(prefix)))], []
        )

        for cache in ("cold", "warm"):
            old = self.lint(program, sample, LD_BIND_NOW="1")
            self.assertEqual((old.returncode, old.stdout), (1, here.stdout), f"{cache}: {old.stderr}")

        (self.root / "solved.cu").write_text(NEEDS_THE_SOLVER)
        solved = self.lint(program, "solved.cu", LD_DEBUG="bindings")
        self.assertIn("`Z3_solver_check", solved.stderr)
        self.assertRegex(solved.stdout, r"(?s)\[data-race\].* = 280548")

        # An exception of the linked-in libstdc++ crosses the system's unwinder.
        (self.root / ".cudalint.yaml").write_text("select: [")
        refused = self.lint(program, "solved.cu")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("not valid YAML", refused.stderr)

        documents = prefix / "share/doc/cudalint"
        named = re.findall(r"licenses/\S+\.txt", (documents / "NOTICE").read_text())
        self.assertCountEqual(named, [f"licenses/{file.name}" for file in documents.glob("licenses/*")])
        self.assertIn("licenses/llvm.txt", named)

    def test_auditwheel_agrees_with_the_tag(self) -> None:
        tag = f"manylinux_2_28_{platform.machine()}"
        report = " ".join(run(TOOLS / "auditwheel", "show", package(f"*-py3-none-{tag}.whl")).split())
        # It names the oldest policy that the wheel meets, and a wheel that meets one meets all later ones.
        [minor] = re.findall(r'is consistent with the following platform tag: "manylinux_2_(\d+)_', report)
        self.assertLessEqual(int(minor), 28)

    def test_the_wheel(self) -> None:
        prefix = self.root / "venv"
        run(sys.executable, "-m", "venv", "--without-pip", prefix)
        run(TOOLS / "pip", "--python", prefix / "bin/python", "install", "--no-index", package("*.whl"))
        self.check_installation(prefix)

    def test_the_documented_hook_installs_the_wheel(self) -> None:
        manual = (REPOSITORY / "docs/ci.md").read_text()
        [config] = [block for block in re.findall(r"(?s)```yaml\n(.*?)```", manual) if WHEEL_MARK in block]
        (self.root / ".pre-commit-config.yaml").write_text(config.replace(WHEEL_MARK, str(package("*.whl"))))
        shutil.copy(REPOSITORY / "samples/transpose.cu", self.root)
        run("git", "init", "--quiet", self.root)
        run("git", "-C", self.root, "add", ".")
        homes = {"PRE_COMMIT_HOME": str(self.root / ".hooks"), "XDG_CACHE_HOME": str(self.root / ".cache")}
        hook = subprocess.run(
            [TOOLS / "pre-commit", "run"],
            cwd=self.root,
            env=os.environ | homes,
            capture_output=True,
            text=True,
        )
        self.assertEqual(hook.returncode, 1, hook.stderr)
        self.assertIn("[bank-conflict]", hook.stdout)

    def test_the_tarball(self) -> None:
        prefix = self.root / "unpacked"
        prefix.mkdir()
        run("tar", "xf", package("*.tar.gz"), "--strip-components=1", "-C", prefix)
        self.check_installation(prefix)

    def test_the_deb(self) -> None:
        run("dpkg-deb", "--extract", package("*.deb"), self.root / "unpacked")
        self.check_installation(self.root / "unpacked/usr")
        depends = run("dpkg-deb", "--field", package("*.deb"), "Depends")
        self.assertIn("libc6 (>= 2.28)", depends)
        self.assertNotIn("z3", depends)
