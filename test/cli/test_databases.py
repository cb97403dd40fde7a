"""Linting through compilation databases, CMake's real ones among them."""

import json
import subprocess

from cli.programs import UNLAUNCHED
from harness import TOOLKIT, ProjectTest, needs_toolkit, run_cudalint

# Two headers share a name, so only the database can tell which is meant.
PROJECT = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.25)
project(demo LANGUAGES CUDA)
add_library(demo OBJECT src/kernel.cu)
target_include_directories(demo PRIVATE "config/the right one")
target_compile_definitions(demo PRIVATE SUFFIX=FromDatabase)
target_compile_options(demo PRIVATE
  -Xcompiler=-Wall,-Wextra --expt-relaxed-constexpr "SHELL:-Werror all-warnings")
set_target_properties(demo PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES "80;90")
""",
    "config/the right one/name.h": "#define JOIN(a, b) a##b\n#define NAME(suffix) JOIN(right, suffix)\n",
    "src/wrong/name.h": "#define NAME(suffix) wrong\n",
    "src/kernel.cu": "#include <name.h>\n" + UNLAUNCHED.replace("clear", "NAME(SUFFIX)"),
    "src/unbuilt.cu": "#include <name.h>\n" + UNLAUNCHED.replace("clear", "NAME(Borrowed)"),
}


@needs_toolkit
class CMakeTest(ProjectTest):
    def lint_through(self, generator):
        for name, contents in PROJECT.items():
            self.write(name, contents)
        settings = [f"-DCMAKE_CUDA_COMPILER={TOOLKIT}/bin/nvcc", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        done = subprocess.run(
            ["cmake", "-B", "build", "-G", generator, *settings],
            cwd=self.root,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

        named = run_cudalint("--format=json", "-p", "build", cwd=self.root)
        self.assertEqual(named.status, 0, named.out + named.err)
        self.assertNotIn("remark", named.err)
        self.assertEqual(
            [(k["name"], k["arch"], k["status"]) for k in named.kernels],
            [("rightFromDatabase", "sm_90", "analyzed")],
        )
        found = self.lint_json()
        self.assertEqual([k["name"] for k in found.kernels], ["rightFromDatabase", "rightBorrowed"])

    def test_ninja(self):
        self.lint_through("Ninja")

    def test_makefiles(self):
        self.lint_through("Unix Makefiles")


class WrittenDatabaseTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", UNLAUNCHED)

    def write_database(self, commands):
        entries = [
            {"directory": str(self.root), "file": file, "command": f"{command} -c {file}"}
            for file, command in commands.items()
        ]
        self.write("compile_commands.json", json.dumps(entries))

    def test_with_no_path_only_its_cuda_entries_are_linted(self):
        self.write("unlisted.cu", UNLAUNCHED)
        self.write("host.cpp", "int main() {}\n")
        self.write_database({"a.cu": "nvcc -Dclear=renamed", "host.cpp": "g++"})
        outcome = self.lint_json("-p", "compile_commands.json")
        self.assertEqual([k["name"] for k in outcome.kernels], ["renamed"])
        self.assertIn("1 file,", outcome.err)

    def test_a_broken_one_is_named(self):
        self.write("compile_commands.json", '[{"file": ')
        for args in (["a.cu"], ["-p", "."]):
            with self.subTest(args):
                outcome = self.lint(*args)
                self.assertEqual(outcome.status, 2)
                self.assertIn("compile_commands.json", outcome.err)

    def test_its_compiler_is_never_run(self):
        nvcc = self.write("toolkit/bin/nvcc", f"#!/bin/sh\n: > '{self.root}/ran'\n")
        nvcc.chmod(0o755)
        for header in ("cuda.h", "cuda_runtime.h", "driver_types.h", "crt/host_config.h", "nv/target"):
            self.write(f"toolkit/include/{header}", "")
        self.write("toolkit/include/cuda_runtime_api.h", "#define CUDART_VERSION 13000\n")
        self.write_database({"a.cu": str(nvcc)})
        bare = {"CUDA_HOME": "", "CUDA_PATH": "", "PATH": str(self.root / "empty")}
        run_cudalint("a.cu", "--resources", cwd=self.root, env=bare)
        self.assertFalse((self.root / "ran").exists())
        run_cudalint("a.cu", "--resources", "--cuda-path", "toolkit", cwd=self.root, env=bare)
        self.assertTrue((self.root / "ran").exists())
