"""Findings follow what code does, not how it is spelled. $CUDALINT_SEEDS sets how many kernels are tried."""

import os
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from harness import REPOSITORY, ProjectTest

SEEDS = int(os.environ.get("CUDALINT_SEEDS", 80))
PARAMETERS = {"in": "const float*", "out": "float*", "keys": "const int*", "count": "const int*", "n": "int"}
NAMES = [*PARAMETERS, "tile", "sum", "t", "i", "k"]
NAME = re.compile(rf"\b({'|'.join(NAMES)})\b")

TESTS = ["i < n"] * 6 + ["i <= n", "t < n", "i < *count", "i < n && in[i] > 0", "i < n && keys[i] == 3"]
STATEMENTS = [
    "tile[t] = sum;",
    "sum += tile[t];",
    "sum += tile[63 - t];",
    "if (t < 63) sum += tile[t + 1];",
    "if (t > 0) sum += tile[t + 1];",
    "if (n > 70000) tile[t / 2] = t;",
    "if (t < 32) __syncthreads();",
    "sum += __shfl_down_sync(0xffffffff, sum, 1);",
    "for (int k = t; k < n; k += 64) sum += in[k];",
    "if ({test}) sum += in[i];",
    "if ({test}) sum += tile[keys[i] & 63];",
    "if ({test}) out[i] = sum;",
    "if ({test}) out[i] += sum;",
    "if ({test}) out[keys[i]] += in[i];",
    "if ({test}) atomicAdd(&out[i], sum);",
]
GRIDS = ["(n + 63) / 64"] * 4 + ["n / 64", "(n + 127) / 128"]


@dataclass(frozen=True)
class Program:
    """Each statement has a line to itself, and keeps it however the program is written."""

    seed: int
    statements: list[str]
    grid: str
    has_helper: bool = False
    has_struct: bool = False
    is_renamed: bool = False

    def lines(self) -> list[str]:
        kernel, helper, record = f"kernel{self.seed}", f"helper{self.seed}", f"Arguments{self.seed}"
        declared = [f"{kind} {name}" for name, kind in PARAMETERS.items()]
        parameters, arguments, statements = ", ".join(declared), ", ".join(PARAMETERS), self.statements
        launcher = f"void launch{self.seed}({parameters})"
        if self.has_struct:
            arguments, parameters = f"{record}{{{arguments}}}", f"{record} all"
            statements = [
                NAME.sub(lambda m: f"all.{m[0]}" if m[0] in PARAMETERS else m[0], s) for s in statements
            ]
        head = f"__global__ void {kernel}({parameters}) {{ __shared__ float tile[64];"
        tail = "}"
        if self.has_helper:
            passed = "all" if self.has_struct else arguments
            tail = f"}} {head} {helper}(tile, {passed}); }}"
            head = f"__device__ void {helper}(float* tile, {parameters}) {{"
        lines = [
            f"struct {record} {{ {'; '.join(declared)}; }};",
            head,
            "const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t; float sum = t;",
            *statements,
            tail,
            f"{launcher} {{ {kernel}<<<{self.grid}, 64>>>({arguments}); }}",
        ]
        if not self.is_renamed:
            return lines
        # Each name goes to something that it misdescribes.
        others = ["n", "size", "idx", "stride", "pitch", "flag", "tid", "width", "count", "lane"]
        renaming = dict(zip(NAMES, random.Random(self.seed).sample(others, len(others)), strict=True))
        return [NAME.sub(lambda name: renaming[name[0]], line) for line in lines]


def random_program(seed: int) -> Program:
    chance = random.Random(seed)
    statements = ["tile[t] = sum;", "__syncthreads();"] if chance.random() < 0.8 else []
    for _ in range(chance.randint(1, 4)):
        statements.append(chance.choice(STATEMENTS).format(test=chance.choice(TESTS)))
        if chance.random() < 0.6:
            statements.append("__syncthreads();")
    return Program(seed, [*statements, "if (i < n) out[i] = sum;"], chance.choice(GRIDS))


class MetamorphicTest(ProjectTest):
    maxDiff = None

    def results(self, *args: str) -> set[tuple[object, ...]]:
        outcome = self.lint_json("--select=correctness", *args)
        self.assertNotIn("compile error", outcome.err)
        found = {(each["kernel"], each["line"], each["check"], each["severity"]) for each in outcome.findings}
        return found | {(each["name"], each["status"]) for each in outcome.kernels}

    def results_of(self, rewrite: Callable[[Program], Program], *args: str) -> set[tuple[object, ...]]:
        lines = [line for seed in range(SEEDS) for line in rewrite(random_program(seed)).lines()]
        self.write("random.cu", "\n".join(lines))
        return self.results(*args)

    def test_rewriting_random_kernels(self):
        wanted = self.results_of(replace)
        findings = [each for each in wanted if len(each) == 4]
        self.assertGreaterEqual(len({check for _, _, check, _ in findings}), 5)
        self.assertTrue(SEEDS / 5 < len({kernel for kernel, *_ in findings}) < SEEDS * 9 / 10)
        rewrites: dict[str, Callable[[Program], Program]] = {
            "renaming": lambda program: replace(program, is_renamed=True),
            "a helper": lambda program: replace(program, has_helper=True),
            "a struct": lambda program: replace(program, has_struct=True),
            "all three": lambda program: replace(program, is_renamed=True, has_helper=True, has_struct=True),
        }
        for name, rewrite in rewrites.items():
            with self.subTest(name):
                self.assertEqual(self.results_of(rewrite), wanted)
        for seed in (1, 2):
            with self.subTest(f"data seed {seed}"):
                self.assertEqual(self.results_of(replace, f"--data-seed={seed}"), wanted)

    def test_other_data_for_kernels_that_depend_on_it(self):
        folder = REPOSITORY / "test/checks/correctness"
        files = [str(folder / "loaded-values.cu"), str(folder / "steering.cu")]
        wanted = self.results(*files)
        for seed in (1, 2, 3):
            with self.subTest(seed):
                self.assertEqual(self.results(*files, f"--data-seed={seed}"), wanted)
