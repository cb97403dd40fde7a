"""SARIF, GitHub's annotations and GitLab's report."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path
from urllib.parse import unquote, urlparse

from cli.programs import CONFLICT_LINE, CONFLICTED, RACY
from harness import CUDALINT, REPOSITORY, ProjectTest, check_names, run_cudalint

ODD_NAME = "a, b:c%\n::error::é.cu"

SARIF_SCHEMA = Path(CUDALINT).parent.parent / "sarif/schema.json"


@unittest.skipUnless(shutil.which("check-jsonschema") and SARIF_SCHEMA.exists(), "needs `CI=true ./dev test`")
class SchemaTest(ProjectTest):
    def assert_valid(self, *arguments):
        done = subprocess.run(["check-jsonschema", *arguments], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_sarif_follows_its_schema(self):
        self.write(ODD_NAME, CONFLICTED)
        self.write("racy.cu", RACY)
        report = self.lint("--format=sarif", "--select=all", ".", "missing.cu").out
        self.assertGreater(len(json.loads(report)["runs"][0]["results"]), 1)
        file = self.write("report.json", report)
        self.assert_valid("--regex-variant=python", "--schemafile", SARIF_SCHEMA, file)

    def test_the_workflows_follow_githubs_schema(self):
        workflows = [".github/workflows/release.yml", "docs/examples/github-workflow.yml"]
        self.assert_valid("--builtin-schema=github-workflows", *(REPOSITORY / each for each in workflows))


class FormatsTest(ProjectTest):
    def report(self, name, *args):
        return self.lint(f"--format={name}", "--select=data-race,bank-conflict", *args).out

    def sarif(self, *args):
        [run] = json.loads(self.report("sarif", *args))["runs"]
        return run

    def test_each_rule_links_to_its_page(self):
        self.write("k.cu", RACY)
        for rule in self.sarif()["tool"]["driver"]["rules"]:
            page = urlparse(rule["helpUri"])
            self.assertTrue(page.path.endswith(f"/checks/{rule['id']}.md"))
            self.assertTrue(page.scheme != "file" or Path(unquote(page.path)).exists())

    def test_sarif_has_rules_related_places_and_columns_in_utf16(self):
        source = CONFLICTED.replace("  out[", "  /*😀é*/ out[")
        self.write(ODD_NAME, source)
        run = self.sarif()
        [result] = run["results"]
        rules = run["tool"]["driver"]["rules"]
        self.assertEqual([rule["id"] for rule in rules], check_names())
        self.assertEqual((rules[result["ruleIndex"]]["id"], result["level"]), ("bank-conflict", "warning"))
        place = result["locations"][0]["physicalLocation"]
        self.assertRegex(place["artifactLocation"]["uri"], r"^[\w%.]+$")
        self.assertEqual(unquote(place["artifactLocation"]["uri"]), ODD_NAME)
        units = source.splitlines()[CONFLICT_LINE - 1].encode("utf-16-le")
        marked = units[2 * place["region"]["startColumn"] - 2 : 2 * place["region"]["endColumn"] - 2]
        self.assertEqual(marked.decode("utf-16-le"), "tile[threadIdx.x][threadIdx.y]")
        self.assertIn("launched here", result["relatedLocations"][0]["message"]["text"])

    def test_the_fix_in_sarif_is_the_one_that_fix_applies(self):
        file = self.write("a.cu", CONFLICTED)
        [change] = self.sarif()["results"][0]["fixes"][0]["artifactChanges"]
        [replacement] = change["replacements"]
        region, lines = replacement["deletedRegion"], CONFLICTED.splitlines(keepends=True)
        line = lines[region["startLine"] - 1]
        inserted = replacement["insertedContent"]["text"]
        lines[region["startLine"] - 1] = (
            line[: region["startColumn"] - 1] + inserted + line[region["endColumn"] - 1 :]
        )
        self.lint("--fix")
        self.assertEqual("".join(lines), file.read_text())

    def test_sarif_tells_of_failures_and_keeps_text_from_being_markup(self):
        [invocation] = self.sarif("[a](1){0}.cu")["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn("[a] (1){{0}}.cu", invocation["toolExecutionNotifications"][0]["message"]["text"])

    def test_fingerprints_differ_and_stay_when_lines_move(self):
        def fingerprints(source):
            self.write("a.cu", source)
            in_sarif = [result["partialFingerprints"]["cudalint/v1"] for result in self.sarif()["results"]]
            self.assertEqual([issue["fingerprint"] for issue in json.loads(self.report("gitlab"))], in_sarif)
            return in_sarif

        twice = RACY + RACY.replace("add", "copy").replace("run", "go")
        self.assertEqual(len(set(fingerprints(twice))), 2)
        self.assertEqual(fingerprints("\n\n" + twice), fingerprints(twice))

    def test_github_gets_one_command_whatever_the_name_holds(self):
        self.write(ODD_NAME, RACY)
        [line] = self.report("github").splitlines()
        _, head, message = line.split("::", 2)
        command, _, properties = head.partition(" ")
        values = dict(each.split("=") for each in properties.split(","))
        self.assertEqual((command, unquote(values["file"]), values["line"]), ("error", ODD_NAME, "3"))
        self.assertIn("threads race", message)

    def test_paths_are_relative_in_a_checkout_behind_a_link(self):
        self.write("real/include/k.cuh", RACY)
        self.write("real/src/a.cu", "#include <k.cuh>\n")
        link = self.root / "link"
        link.symlink_to("real")
        outcome = run_cudalint(
            "src/a.cu", "--format=github", "--cuda-path=none", cwd=link, env={"PWD": str(link)}
        )
        self.assertIn(",file=include/k.cuh,", outcome.out)

    def test_gitlab(self):
        self.assertEqual(json.loads(self.report("gitlab")), [])
        self.write(ODD_NAME, RACY)
        [issue] = json.loads(self.report("gitlab"))
        self.assertEqual((issue["check_name"], issue["severity"]), ("data-race", "critical"))
        self.assertEqual(issue["location"], {"path": ODD_NAME, "lines": {"begin": 3, "end": 3}})
