"""What `cmake --install` makes, and the CMake function."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from cli.programs import CLEAN, RACY
from harness import CUDALINT, TOOLKIT, ProjectTest, needs_toolkit

BUILD = CUDALINT.parent.parent

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(demo CUDA)
find_package(cudalint REQUIRED)
add_library(kernels a.cu "b c.cu")
target_compile_definitions(kernels PRIVATE FACTOR=2.0f)
cudalint_add_lint(lint TARGETS kernels OPTIONS --format concise)
"""

STANDARD_LIBRARY_USER = """
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cooperative_groups.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_fp16.h>
#include <iostream>
#include <vector>
__global__ void fill(float* out, int n) { out[threadIdx.x] = std::sqrt(std::max(n, 1)); }
int main() {
  std::vector<float> host(48);
  float* device;
  cudaMalloc(&device, host.size() * sizeof(float));
  fill<<<1, 64>>>(device, std::ceil(1.5));
  std::cout << "done" << std::endl;
}
"""


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@unittest.skipUnless((BUILD / "cmake_install.cmake").exists(), "needs the build tree")
class InstallTest(ProjectTest):
    prefix: Path

    @classmethod
    def setUpClass(cls):
        cls.prefix = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="cudalint-test-")))
        run("cmake", "--install", BUILD, "--prefix", cls.prefix).check_returncode()

    @unittest.skipUnless(os.geteuid() == 0, "only root may change the root directory")
    def test_it_needs_no_llvm_no_toolkit_and_no_compiler(self):
        libraries = re.findall(r"(/\S+) \(0x", run("ldd", self.prefix / "bin/cudalint").stdout)
        if any("libLLVM" in library for library in libraries):
            self.skipTest("this build uses the shared LLVM")
        shutil.copytree(self.prefix, self.root / "usr")
        for library in libraries:
            if not library.startswith(str(self.prefix)):
                self.write(library.lstrip("/"), Path(library).read_bytes()).chmod(0o755)
        self.write("a.cu", STANDARD_LIBRARY_USER)
        # Without /proc, the loader cannot follow a path that starts at the program.
        command = ["env", "LD_LIBRARY_PATH=/usr/lib/cudalint", "chroot", self.root, "/usr/bin/cudalint"]
        output = run(*command, "/a.cu", "--cuda-path=none", "--format=concise").stdout
        self.assertRegex(output, r"a\.cu:12:\d+: error: .*\[(out-of-bounds|missing-bounds-check)\]")
        self.assertNotIn("remark", output)

    @needs_toolkit
    def test_the_cmake_function_lints_only_what_changed(self):
        for generator in ("Ninja", "Unix Makefiles"):
            with self.subTest(generator):
                self.check_cmake_function(generator)

    def check_cmake_function(self, generator):
        self.write("CMakeLists.txt", PROJECT)
        self.write("a.cu", CLEAN.replace("2.0f", "FACTOR"))
        self.write("b c.cu", '#include "k h.cuh"\n')
        self.write("k h.cuh", CLEAN)
        build = self.root / f"out-{generator[0]}"
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCMAKE_CUDA_COMPILER={TOOLKIT}/bin/nvcc"]
        configured = run("cmake", "-S", self.root, "-B", build, "-G", generator, *options)
        self.assertEqual(configured.returncode, 0, configured.stdout)

        def lint():
            done = run("cmake", "--build", build, "--target", "lint")
            return sorted(re.findall(r"Linting (.*\.cu)", done.stdout)), done.returncode == 0

        self.assertEqual(lint(), (["a.cu", "b c.cu"], True))
        self.assertEqual(lint(), ([], True))
        self.write("k h.cuh", RACY)
        self.assertEqual([lint(), lint()], [(["b c.cu"], False)] * 2)
