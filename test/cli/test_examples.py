"""The examples that --explain prints are true."""

import re

from harness import TOOLKIT, ProjectTest, check_names, needs_toolkit

EXAMPLE = re.compile(r"^## (Bad|Good)\n\n```cuda\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class ExamplesTest(ProjectTest):
    def lint_examples(self, toolkit):
        checks = check_names()
        self.assertTrue(checks)
        for check in checks:
            examples = dict(EXAMPLE.findall(self.lint("--explain", check).out))
            self.assertEqual(list(examples), ["Bad", "Good"], check)
            for kind, code in examples.items():
                self.write(f"{check}/{kind}.cu", code)
        self.write("not-proved/.cudalint.yaml", "prove: {scale: data-race}\n")

        outcome = self.lint_json("--select=all", f"--cuda-path={toolkit}")
        self.assertEqual(outcome.status, 1, outcome.err)
        found = {(f["file"], f["check"]) for f in outcome.findings}
        unexamined = {k["file"] for k in outcome.kernels if k["status"] != "analyzed"}
        for check in checks:
            with self.subTest(check):
                self.assertIn((f"{check}/Bad.cu", check), found)
                self.assertNotIn((f"{check}/Good.cu", check), found)
                self.assertNotIn(f"{check}/Good.cu", unexamined)

    def test_with_the_built_in_declarations(self):
        self.lint_examples("none")

    @needs_toolkit
    def test_with_the_toolkit(self):
        self.lint_examples(TOOLKIT)
