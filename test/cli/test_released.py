"""What users of 0.1.0 have on their disks, and read with their scripts, keeps working."""

import json
import shutil
from collections import defaultdict
from typing import Any

from harness import REPOSITORY, ProjectTest

RELEASED = REPOSITORY / "test/released"
RESULT = json.loads((RELEASED / "result.json").read_text())

# The project leaks memory, which 0.1.0 had no check for. `--ignore` replaces the config's list.
AS_RELEASED = "--ignore=low-parallelism,warp-divergence,memory-leak"


def types_by_field(value: Any, path: str = "") -> dict[str, set[str]]:
    """Such as {".findings[].fix": {"dict", "NoneType"}}."""
    types = defaultdict(set, {path: {type(value).__name__}})
    parts = []
    if isinstance(value, dict):
        parts = [(f"{path}.{key}", part) for key, part in value.items()]
    elif isinstance(value, list):
        parts = [(f"{path}[]", item) for item in value]
    for part_path, part in parts:
        for field, names in types_by_field(part, part_path).items():
            types[field] |= names
    return types


def identity_of(finding):
    return finding["file"], finding["line"], finding["check"]


class ReleasedTest(ProjectTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED / "project", self.root, dirs_exist_ok=True)

    def unhidden(self):
        return self.lint_json("--baseline", self.write("empty.json", ""))

    def test_the_config_opens_whole(self):
        shown = self.lint("--show-config")
        self.assertEqual((shown.status, shown.err), (0, ""))
        # Checks that came later may join the selected groups.
        lines = iter(shown.out.splitlines())
        for line in (RELEASED / "shown-config.yaml").read_text().splitlines():
            self.assertIn(line, lines)
        self.assertNotRegex(shown.out, "low-parallelism|warp-divergence")

    def test_the_config_has_the_same_effect(self):
        outcome = self.unhidden()
        self.assertEqual(outcome.status, 1)
        self.assertEqual(
            {each["file"] for each in outcome.findings}, {each["file"] for each in RESULT["findings"]}
        )
        self.assertEqual(
            [each["name"] for each in outcome.kernels], [each["name"] for each in RESULT["kernels"]]
        )
        [guessed] = [kernel for kernel in outcome.kernels if kernel["name"] == "unlaunched_fill"]
        self.assertEqual(
            (guessed["arch"], guessed["launch"]["block"], guessed["launch"]["grid"]),
            ("sm_90", [32, 8, 1], [4, 4, 1]),
        )

    def test_the_baseline_still_hides_its_findings(self):
        known = [each for each in self.unhidden().findings if each["check"] != "memory-leak"]
        self.assertCountEqual(map(identity_of, known), map(identity_of, RESULT["findings"]))
        outcome = self.lint_json(AS_RELEASED)
        self.assertEqual((outcome.status, outcome.findings), (0, []))
        self.assertNotIn("stale", outcome.err)

    def test_writing_the_baseline_anew_changes_nothing(self):
        self.assertEqual(self.lint(AS_RELEASED, "--write-baseline", "new.json").status, 0)
        self.assertEqual((self.root / "new.json").read_text(), (self.root / "baseline.json").read_text())

    def test_every_json_field_is_still_there_with_its_type(self):
        result = json.loads(self.unhidden().out)
        self.assertEqual(result["version"], RESULT["version"])
        present = types_by_field(result)
        for field, released in types_by_field(RESULT).items():
            with self.subTest(field):
                self.assertIn(field, present)
                # A field that may be null need not be so here, but no other may become so.
                self.assertLessEqual(released - {"NoneType"}, present[field])
                self.assertLessEqual(present[field], released)
