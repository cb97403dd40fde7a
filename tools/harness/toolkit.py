"""Builds the harness's programs with nvcc.

A pair becomes one program. Its two files define the same names, so a generated source includes each in a
namespace of its own, then hands each launcher to the workload's `describe`.
"""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pairs import BenchError, Pair, read_source

HARNESS = Path(__file__).resolve().parent
INCLUDE = re.compile(r'^\s*#\s*include\s*(<[^>]+>|"[^"]+")', re.MULTILINE)
DEFINE = re.compile(r"^\s*#\s*define\s+(\w+)", re.MULTILINE)


def find_program(name: str) -> Path | None:
    """A toolkit that the environment names is the only one searched."""
    root = os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH")
    path = f"{root}/bin" if root else f"{os.environ.get('PATH', os.defpath)}{os.pathsep}/usr/local/cuda/bin"
    found = shutil.which(name, path=path)
    return Path(found) if found else None


def in_namespace(namespace: str, file: Path) -> list[str]:
    """The file's headers come first, at global scope, where their include guards then keep them."""
    source = read_source(file)
    lines = []
    for header in INCLUDE.findall(source):
        beside = file.parent / header[1:-1]
        spelling = f'"{beside}"' if header.startswith('"') and beside.exists() else header
        lines += [f"#if __has_include({spelling})", f"#include {spelling}", "#endif"]
    lines += [f"namespace {namespace} {{", f'#include "{file}"', "}"]
    return lines + [f"#undef {macro}" for macro in DEFINE.findall(source)]


def pair_source(pair: Pair) -> str:
    lines = [
        '#include "Trial.h"',
        *in_namespace("before", pair.before),
        *in_namespace("after", pair.after),
        f'#include "{pair.workload}"',
        "void harness::describeSide(Trial& trial, Side side) {",
        f"  if (side == Side::Before) ::describe(trial, before::{pair.launcher});",
        f"  else ::describe(trial, after::{pair.launcher});",
        "}",
    ]
    return "\n".join(lines) + "\n"


@dataclass
class Builder:
    nvcc: Path
    directory: Path

    def device_program(self) -> Path:
        return self._nvcc("the harness", "device", HARNESS / "DeviceMain.cpp", HARNESS / "Timing.cpp")

    def pair_programs(self, pairs: list[Pair], arch: str | None) -> list[Path]:
        """With no `arch`, for nvcc's default target."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            objects = list(pool.map(self._object, ("PairMain", "Trial", "Timing")))
            common: list[Path | str] = [*objects, *([f"-arch={arch}"] if arch else [])]
            return list(
                pool.map(lambda i: self._pair_program(pairs[i], f"pair{i}", common), range(len(pairs)))
            )

    def _object(self, stem: str) -> Path:
        return self._nvcc("the harness", f"{stem}.o", "-c", HARNESS / f"{stem}.cpp")

    def _pair_program(self, pair: Pair, stem: str, common: list[Path | str]) -> Path:
        source = self.directory / f"{stem}.cu"
        source.write_text(pair_source(pair), encoding="utf-8")
        return self._nvcc(pair.name, stem, source, "-lineinfo", *common)

    def _nvcc(self, subject: str, output: str, *args: Path | str) -> Path:
        target = self.directory / output
        options = ["-std=c++17", "-O2", "--no-device-link", "-Xcompiler=-pthread", "-I", str(HARNESS)]
        done = subprocess.run(
            [self.nvcc, *options, *args, "-o", target], capture_output=True, text=True, errors="replace"
        )
        if done.returncode != 0:
            raise BenchError(f"nvcc could not build {subject}:\n{done.stdout}{done.stderr}".rstrip())
        return target
