"""Times cudalint beside nvcc, Clang and clang-tidy on the given files, and prints each as a share of nvcc."""

import argparse
import itertools
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

BASE = "nvcc -c"
ARCHITECTURE = "sm_80"
KERNEL_OPENING = re.compile(rb"__global__[^;{]*\{")


class TimingError(Exception):
    pass


def seconds_of(command: Sequence[str | Path], good_statuses: Sequence[int] = (0,)) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode not in good_statuses:
        raise TimingError(f"{command[0]} failed: {done.stderr.strip()}")
    return time.perf_counter() - start


class Timer:
    """Works on a copy of the file, since it edits a kernel."""

    def __init__(self, cudalint: Path, original: Path, flags: list[str], scratch: Path) -> None:
        self.cudalint = cudalint
        self.scratch = scratch
        self.source = original.read_bytes()
        self.file = scratch / "source" / original.name
        self.file.parent.mkdir()
        self.flags = [f"-I{original.resolve().parent}", *flags]
        self.edits = itertools.count()

    def lint(self, *options: str) -> float:
        command: list[str | Path] = [
            self.cudalint,
            self.file,
            "--no-config",
            f"--arch={ARCHITECTURE}",
            *options,
        ]
        return seconds_of([*command, "--", *self.flags], good_statuses=(0, 1))

    def edit_kernel(self) -> None:
        statement = b" (void)%d;" % next(self.edits)
        edited, count = KERNEL_OPENING.subn(lambda opening: opening[0] + statement, self.source, count=1)
        if count == 0:
            raise TimingError("the file itself has no kernel to edit")
        self.file.write_bytes(edited)

    def time_clang_tools(self, toolkit: Path) -> dict[str, float]:
        """They are timed even where they report errors, as they do on much code that nvcc accepts."""
        flags = [flag for flag in self.flags if re.match("-[IDU]|-std=", flag)]
        flags += [f"--cuda-path={toolkit}", f"--cuda-gpu-arch={ARCHITECTURE}", "-ferror-limit=0"]
        flags += ["-isystem", f"{toolkit}/include/cccl"]
        return {
            "clang -fsyntax-only": seconds_of(["clang++-22", "-fsyntax-only", *flags, self.file], (0, 1)),
            "clang-tidy": seconds_of(
                ["clang-tidy-22", "--checks=bugprone-*", self.file, "--", *flags], (0, 1)
            ),
        }

    def time_round(self, nvcc: Path) -> dict[str, float]:
        cache = self.scratch / "cache"
        shutil.rmtree(cache, ignore_errors=True)
        self.edit_kernel()
        output = self.scratch / "out.o"
        times = {
            BASE: seconds_of([nvcc, "-c", f"-arch={ARCHITECTURE}", *self.flags, self.file, "-o", output])
        }
        times["--no-cache"] = self.lint("--no-cache")
        times["Empty cache"] = self.lint(f"--cache-dir={cache}")
        self.edit_kernel()
        times["Edited"] = self.lint(f"--cache-dir={cache}")
        times["Unchanged"] = self.lint(f"--cache-dir={cache}")
        return times | self.time_clang_tools(nvcc.resolve().parent.parent)


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="./dev speed", description=__doc__, epilog="nvcc's flags follow '--'."
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--cudalint", type=Path, default=Path("cudalint"), help="the program to time")
    parser.add_argument("--rounds", type=int, default=5, help="the median of this many is taken (default: 5)")
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:split])
    nvcc = shutil.which("nvcc")
    if not nvcc or arguments.rounds < 1:
        parser.error("--rounds must be positive" if nvcc else "nvcc is not on PATH")

    shares: list[dict[str, float]] = []
    for file in arguments.files:
        try:
            with tempfile.TemporaryDirectory(prefix="cudalint-speed-") as scratch:
                timer = Timer(arguments.cudalint, file, words[split + 1 :], Path(scratch))
                rounds = [timer.time_round(Path(nvcc)) for _ in range(arguments.rounds)]
        except (TimingError, OSError) as error:
            print(f"speed: {file}: {error}", file=sys.stderr)
            return 2
        medians = {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}
        base = medians.pop(BASE)
        if not shares:
            print_row(["File", BASE, *medians])
            print("|---" * (len(medians) + 2) + "|")
        shares.append({name: seconds / base for name, seconds in medians.items()})
        print_row([file.name, f"{base:.2f} s", *(f"{share:.3f}" for share in shares[-1].values())])
    print_row(
        ["Median", "", *(f"{statistics.median(row[name] for row in shares):.3f}" for name in shares[0])]
    )
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
