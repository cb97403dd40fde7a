"""Checks and times before-and-after pairs of CUDA code on a GPU."""

import argparse
import random
import sys
import tempfile
from enum import IntEnum
from pathlib import Path

import report
from measure import Bench, NoDevice
from pairs import SAMPLES, BenchError, Pair, find_folder, read_pairs, sample_folders
from results import Result
from toolkit import Builder, find_program

NEEDS_MANAGED = "uses managed memory; run with --managed"


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    NOT_DONE = 2
    SKIPPED = 77


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("folders", nargs="*", metavar="FOLDER", help="a path, or a name in samples/ (default: all of those)")
    add("--managed", action="store_true", help="also run the pairs that use managed memory")
    add("--build-only", action="store_true", help="compile every pair and run nothing; needs no GPU")
    add("--json", type=Path, default=SAMPLES.parent / "build/bench.json", help="default: build/bench.json")
    add("--seed", type=int, default=random.randrange(10**6), help="for the data (default: a fresh one)")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="for each process (default: 120)")
    return parser.parse_args()


def say(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def skip(reason: str) -> Status:
    say(f"skipped: {reason}")
    return Status.SKIPPED


def build_only(pairs: list[Pair], builder: Builder) -> Status:
    builder.device_program()
    builder.pair_programs(pairs, arch=None)
    say(f"pairs compiled: {len(pairs)}; none was run")
    return Status.PASSED


def measure_all(pairs: list[Pair], builder: Builder, options: argparse.Namespace) -> Status:
    bench = Bench(options.seed, options.timeout, find_program("compute-sanitizer"))
    device = bench.probe(builder.device_program())
    allowed = [pair for pair in pairs if options.managed or not pair.managed]
    if not allowed:
        return skip(f"every pair {NEEDS_MANAGED}")
    options.json.parent.mkdir(parents=True, exist_ok=True)
    say(f"building for {device.arch}")
    programs = iter(builder.pair_programs(allowed, device.arch))

    results = []
    for pair in pairs:
        if pair in allowed:
            results.append(bench.measure(pair, next(programs)))
        else:
            results.append(Result(pair, ran=False, remark=NEEDS_MANAGED))
        say(f"[{len(results)}/{len(pairs)}] {pair.name}: {results[-1].verdict}")

    print(report.as_text(device, options.seed, results), flush=True)
    options.json.write_text(report.as_json(device, options.seed, results), encoding="utf-8")
    say(f"wrote {options.json}")
    return Status.FAILED if any(result.verdict.fails for result in results) else Status.PASSED


def main() -> Status:
    options = parse_options()
    try:
        folders = [find_folder(name) for name in options.folders] or sample_folders()
        pairs = [pair for folder in folders for pair in read_pairs(folder)]
        nvcc = find_program("nvcc")
        if not nvcc:
            return skip("no nvcc; install the CUDA toolkit, or set CUDA_HOME to it")
        with tempfile.TemporaryDirectory(prefix="cudalint-bench-") as directory:
            builder = Builder(nvcc, Path(directory))
            return build_only(pairs, builder) if options.build_only else measure_all(pairs, builder, options)
    except NoDevice as reason:
        return skip(f"no usable GPU ({reason}); nothing was checked or timed")
    except (BenchError, OSError) as error:
        say(f"error: {error}")
        return Status.NOT_DONE


if __name__ == "__main__":
    sys.exit(main())
