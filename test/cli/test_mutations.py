"""Each fault that is planted in a correct pipeline is found.

The kernels of test/data/pipelines/ have no wait, barrier, fence or swizzle to spare, so every place that an
operator matches gives a faulty kernel.
"""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from harness import REPOSITORY, Outcome, ProjectTest

PIPELINES = REPOSITORY / "test/data/pipelines"
KERNELS = sorted(PIPELINES.glob("*.cu"))
ORDERING = "data-race,barrier-mismatch"
COUNTS = "barrier-mismatch"


@dataclass(frozen=True)
class Operator:
    name: str
    pattern: str
    replacement: str
    # One of these must fire.
    checks: str = ORDERING

    def mutants(self) -> Iterator[tuple[str, str]]:
        """A file name that tells the place, and the text."""
        for kernel in KERNELS:
            text = kernel.read_text()
            for match in re.finditer(self.pattern, text):
                line = text.count("\n", 0, match.start()) + 1
                mutant = text[: match.start()] + match.expand(self.replacement) + text[match.end() :]
                yield f"{kernel.stem}.line-{line}.cu", mutant


GROUP_WAIT = r"(waitCopies|waitProducts)<(.+)>\(\);"
EXPECTATION = r"(arriveExpecting\(.+?), (.+)\);"
MBARRIER_COUNT = r"(initBarrier\(.+), (\d+)\);"
NAMED_COUNT = r"(bar(?:Sync|Arrive)\(.+), (\d+)\);"

OPERATORS = [
    Operator("group-wait-removed", GROUP_WAIT, ""),
    Operator("group-wait-lax", GROUP_WAIT, r"\1<\2 + 1>();"),
    Operator("commit-removed", r"commit\w+\(\);", ""),
    Operator("phase-wait-removed", r"waitPhase\(.+\);", ""),
    Operator("phase-flipped", r"(waitPhase\(.+?), (.+)\);", r"\1, (\2) ^ 1);"),
    Operator("phase-stuck", r"k / kStages % 2", "0"),
    Operator("barrier-removed", r"(__syncthreads|cluster\.sync|barSync)\(.*\);", ""),
    Operator("barrier-narrowed-to-warp", r"__syncthreads\(\)", "__syncwarp()"),
    Operator("barrier-narrowed-to-block", r"cluster\.sync\(\)", "__syncthreads()"),
    Operator("arrival-removed", r"\b(arrive|barArrive)\(.+\);", ""),
    Operator("bytes-halved", EXPECTATION, r"\1, (\2) / 2);", COUNTS),
    Operator("bytes-doubled", EXPECTATION, r"\1, (\2) * 2);", COUNTS),
    Operator("mbarrier-count-raised", MBARRIER_COUNT, r"\1, \2 + 1);", COUNTS),
    Operator("mbarrier-count-halved", r"(initBarrier\(.+), 128\);", r"\1, 64);"),
    Operator("named-count-raised", NAMED_COUNT, r"\1, \2 + 32);", COUNTS),
    Operator("named-count-lowered", NAMED_COUNT, r"\1, \2 - 32);", COUNTS),
    Operator("swizzle-dropped", r"swizzle\(\w+, (\w+)\)", r"\1", "bank-conflict"),
    Operator("fence-removed", r"__threadfence\(\);", ""),
    Operator("fence-narrowed", r"__threadfence\(\)", "__threadfence_block()"),
    Operator("flag-narrowed", "thread_scope_device", "thread_scope_block"),
]


class MutationTest(ProjectTest):
    def examine(self, checks: str, *files: str) -> Outcome:
        outcome = self.lint_json("--arch=sm_90a", f"--select={checks}", *files)
        self.assertIn(outcome.status, (0, 1), outcome.err)
        self.assertNotIn("compile error", outcome.err)
        return outcome

    def test_the_originals_are_analyzed_and_quiet(self):
        shutil.copytree(PIPELINES, self.root, dirs_exist_ok=True)
        outcome = self.examine("correctness,bank-conflict", *(kernel.name for kernel in KERNELS))
        self.assertEqual(outcome.findings, [])
        self.assertEqual([kernel["status"] for kernel in outcome.kernels], ["analyzed"] * len(KERNELS))

    def test_each_mutant_is_reported(self):
        shutil.copy(PIPELINES / "ptx.cuh", self.root)
        for operator in OPERATORS:
            mutants = list(operator.mutants())
            self.assertTrue(mutants, f"{operator.name} matches nowhere")
            for name, text in mutants:
                with self.subTest(operator.name, mutant=name):
                    # Alone, since findings in the header would be merged.
                    self.write(name, text)
                    self.assertTrue(self.examine(operator.checks, name).findings)
