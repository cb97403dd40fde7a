"""Each triage rule is needed.

test/triage/NAME.cu is correct code that is reported only without the rule NAME. Where a rule is there to
report one fault instead of two, the file opens by saying so, and the rule's absence adds a finding.
"""

import unittest

from harness import REPOSITORY, run_cudalint

CASES = REPOSITORY / "test/triage"
HAS_A_FAULT = "// One fault instead of two"


def rule_names() -> list[str]:
    return [line.split()[0] for line in run_cudalint("--list-rules").out.splitlines()]


def findings_of(*args: str) -> set[tuple[str, int, str]]:
    outcome = run_cudalint("--cuda-path=none", "--select=correctness", "--format=json", *args, cwd=CASES)
    assert outcome.status in (0, 1) and "compile error" not in outcome.err, outcome.err
    return {(each["file"], each["line"], each["check"]) for each in outcome.findings}


class TriageTest(unittest.TestCase):
    def test_rules_and_files_match(self):
        self.assertCountEqual(rule_names(), [file.stem for file in CASES.iterdir()])

    def test_each_file_needs_its_rule(self):
        for file in sorted(CASES.iterdir()):
            with self.subTest(file.stem):
                kept = findings_of(file.name)
                self.assertEqual(len(kept), 1 if file.read_text().startswith(HAS_A_FAULT) else 0, kept)
                self.assertGreater(findings_of(file.name, "--disable-rule", file.stem), kept)

    def test_a_switch_turns_off_only_the_rules_that_it_names(self):
        names = ["any-winner", "equal-stores", "keyed-transform"]
        found = findings_of(*(f"{name}.cu" for name in names), "--disable-rule", ",".join(names[:2]))
        self.assertEqual({file for file, _, _ in found}, {"any-winner.cu", "equal-stores.cu"})
