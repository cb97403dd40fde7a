"""Runs the built cudalint, which $CUDALINT names, as a user would."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

REPOSITORY = Path(__file__).resolve().parent.parent
CUDALINT = Path(os.environ.get("CUDALINT", REPOSITORY / "build/bin/cudalint")).absolute()


def find_toolkit() -> Path | None:
    roots = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH")]
    if nvcc := shutil.which("nvcc"):
        roots.append(str(Path(nvcc).resolve().parent.parent))
    roots.append("/usr/local/cuda")
    for root in map(Path, filter(None, roots)):
        if (root / "bin/nvcc").exists() and (root / "include/cuda_runtime.h").exists():
            return root
    return None


TOOLKIT = find_toolkit()
needs_toolkit = unittest.skipUnless(TOOLKIT, "needs a CUDA toolkit")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def findings(self) -> list[Json]:
        return self._part("findings")

    @property
    def kernels(self) -> list[Json]:
        return self._part("kernels")

    def _part(self, name: str) -> list[Json]:
        assert self.out, f"cudalint exited with {self.status} and no output:\n{self.err}"
        return list(json.loads(self.out)[name])


def run_cudalint(
    *args: str | Path, cwd: Path = REPOSITORY, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> Outcome:
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("_COLOR")}
    done = subprocess.run(
        [CUDALINT, *args], cwd=cwd, input=stdin, env={**inherited, **(env or {})}, capture_output=True
    )
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))


def children_of(process: int) -> list[int]:
    parents = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(file.parent.name)] = int(file.read_text().rpartition(")")[2].split()[1])
    return [child for child, parent in parents.items() if parent == process]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def check_names() -> list[str]:
    return [line.split()[0] for line in run_cudalint("--list-checks").out.splitlines()]


class ProjectTest(unittest.TestCase):
    """Gives each test an empty repository to fill and lint."""

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="cudalint-test-"))).resolve()
        # Searches that go upward stop here.
        (self.root / ".git").mkdir()

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def lint(self, *args: str | Path, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> Outcome:
        """Uses the built-in declarations, which are quicker, unless `args` name a toolkit."""
        return run_cudalint("--cuda-path=none", *args, cwd=self.root, stdin=stdin, env=env)

    def checks(self, *args: str | Path) -> list[tuple[str, str]]:
        """The file and the check of each finding."""
        return [(finding["file"], finding["check"]) for finding in self.lint_json(*args).findings]

    def lint_json(self, *args: str | Path, stdin: bytes = b"") -> Outcome:
        return self.lint("--format=json", *args, stdin=stdin)
