"""Both hooks, through the real pre-commit and git."""

import json
import os
import shutil
import subprocess
import unittest

from cli.programs import CLEAN, RACY
from harness import CUDALINT, REPOSITORY, ProjectTest

PRE_COMMIT = shutil.which("pre-commit")


@unittest.skipUnless(PRE_COMMIT and (REPOSITORY / ".git").exists(), "needs pre-commit and a git checkout")
class HookTest(ProjectTest):
    def run_in(self, directory, *command):
        identity = {
            f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
        }
        environment = {
            **os.environ,
            **identity,
            **self.environment,
            "PRE_COMMIT_HOME": str(self.root / "home"),
        }
        return subprocess.run(
            command,
            cwd=self.root / directory,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def commit(self, directory, files):
        for name, contents in files.items():
            self.write(f"{directory}/{name}", contents)
        for step in ("init", "add ."):
            self.run_in(directory, "git", *step.split()).check_returncode()
        return self.run_in(directory, "git", "commit", "--message=change")

    def publish_working_tree(self):
        """Returns the commit, which has what is not yet committed here too."""
        listing = self.run_in(
            REPOSITORY, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"
        )
        names = [name for name in listing.stdout.split("\0") if (REPOSITORY / name).is_file()]
        self.commit("cudalint", {name: (REPOSITORY / name).read_bytes() for name in names}).check_returncode()
        return self.run_in("cudalint", "git", "rev-parse", "HEAD").stdout.strip()

    def check_hook(self, hook, environment):
        self.environment = environment
        source = {
            "repo": str(self.root / "cudalint"),
            "rev": self.publish_working_tree(),
            "hooks": [{"id": hook}],
        }
        settings = {
            ".pre-commit-config.yaml": json.dumps({"repos": [source]}),
            ".cudalint.yaml": "exclude: vendor",
        }
        self.commit("user", settings).check_returncode()
        self.run_in("user", PRE_COMMIT, "install").check_returncode()

        kernel, _, launch = CLEAN.partition("\n\n")
        clean = self.commit(
            "user", {"k.cuh": kernel, "a b.cu": f'#include "k.cuh"\n{launch}', "vendor/v.cu": RACY}
        )
        self.assertEqual(clean.returncode, 0, clean.stdout)
        self.assertIn("Passed", clean.stdout)

        for name, text, finding in (
            ("k.cuh", kernel.replace("if (i < n) ", ""), r"k\.cuh:3:.*\[missing-bounds-check\]"),
            ("new.cu", RACY, r"new\.cu:3:.*\[data-race\]"),
        ):
            stopped = self.commit("user", {name: text})
            self.assertEqual(stopped.returncode, 1)
            self.assertRegex(stopped.stdout, finding)

    def test_the_hook_that_uses_an_installed_binary(self):
        self.check_hook("cudalint-system", {"PATH": f"{CUDALINT.parent}:{os.environ['PATH']}"})

    @unittest.skipUnless(os.environ.get("CI"), "takes minutes; set CI=true")
    def test_the_hook_that_installs_cudalint(self):
        # The flags of ./dev, so that ccache has the layers that use no precompiled header.
        self.check_hook("cudalint", {"SKBUILD_CMAKE_DEFINE": "CUDALINT_WERROR=ON"})
