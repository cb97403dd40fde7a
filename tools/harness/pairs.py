"""Reads the pairs of a folder from its sample.toml."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
MANIFEST = "sample.toml"
SANITIZERS = ("memcheck", "racecheck", "initcheck", "synccheck")
DEFAULTS: dict[str, Any] = {
    "before": "before.cu",
    "after": "after.cu",
    "workload": "workload.h",
    "launcher": "launch",
    "size": 0,
    "gain": 0.0,
    "bug": False,
    "sanitizer": "",
    "managed": False,
    "findings": [],
}
KINDS = {str: "a string", int: "an integer", float: "a number", bool: "true or false", list: "a list"}
MANAGED_MEMORY = re.compile(r"\b(cudaMallocManaged|cuMemAllocManaged|__managed__)\b")


class BenchError(Exception):
    """The job could not be done; the message says why."""


@dataclass(frozen=True)
class Pair:
    """The fields are sample.toml's keys, which docs/benchmarks.md explains."""

    name: str
    before: Path
    after: Path
    workload: Path
    launcher: str
    size: int
    gain: float
    bug: bool
    sanitizer: str
    managed: bool
    findings: list[str]


def read_source(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def sample_folders() -> list[Path]:
    return sorted(f for f in SAMPLES.iterdir() if (f / MANIFEST).exists() or (f / "before.cu").exists())


def find_folder(name: str) -> Path:
    for folder in (Path(name), SAMPLES / name):
        if folder.is_dir():
            return folder.resolve()
    raise BenchError(f"'{name}' is neither a folder nor one of {SAMPLES}")


def read_pairs(folder: Path) -> list[Pair]:
    manifest = folder / MANIFEST
    try:
        shared = tomllib.loads(read_source(manifest)) if manifest.exists() else {}
        entries = shared.pop("pair", [{}])
        if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
            raise ValueError("write each pair as a [[pair]] table")
        return [make_pair(folder, DEFAULTS | shared | entry) for entry in entries]
    except (OSError, ValueError) as error:
        raise BenchError(f"{manifest if manifest.exists() else folder}: {error}") from error


def validate(settings: dict[str, Any]) -> None:
    for key, value in settings.items():
        if key not in DEFAULTS:
            raise ValueError(f"unknown key '{key}'; the keys are {', '.join(DEFAULTS)}")
        kind = type(DEFAULTS[key])
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise ValueError(f"'{key}' must be {KINDS[kind]}")
        if kind in (int, float) and not value >= 0:
            raise ValueError(f"'{key}' must be 0 or more")
    if settings["sanitizer"] not in ("", *SANITIZERS):
        raise ValueError(f"'sanitizer' must be one of {', '.join(SANITIZERS)}")
    if settings["bug"] and settings["gain"]:
        raise ValueError("a pair with a 'bug' is not timed, so it cannot promise a 'gain'")


def make_pair(folder: Path, settings: dict[str, Any]) -> Pair:
    validate(settings)
    files = {key: (folder / settings[key]).resolve() for key in ("before", "after", "workload")}
    for key, path in files.items():
        if not path.is_file():
            raise ValueError(f"the {key} file, {settings[key]}, is missing")
    steps = (files["before"].stem, files["after"].stem)
    name = folder.name if steps == ("before", "after") else f"{folder.name}: {steps[0]} > {steps[1]}"
    managed = settings["managed"] or any(MANAGED_MEMORY.search(read_source(f)) for f in files.values())
    return Pair(**(settings | files | {"name": name, "managed": managed}))
