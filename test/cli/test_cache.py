"""The cache changes nothing but the time."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from cli.programs import CONFLICTED, RACY, UNLAUNCHED
from harness import CUDALINT, REPOSITORY, TOOLKIT, ProjectTest, needs_toolkit

NAMED = '#include <name.h>\n#include "local.h"\n' + UNLAUNCHED


class CacheTest(ProjectTest):
    def cached(self, *args):
        return self.lint_json("--cache-dir=.cache", *args)

    def entries(self):
        """A new entry is a new file, even under an old name."""
        return {file: file.stat().st_ino for file in self.root.glob(".cache/llvmcache-*")}

    def assert_same_as_without(self, *args):
        outcome = self.cached(*args)
        self.assertEqual(outcome, self.lint_json("--no-cache", *args))
        return outcome

    def name(self, *args):
        return self.assert_same_as_without("src/a.cu", *args, "--", "-Ifirst", "-Isecond").kernels[0]["name"]

    def test_an_unchanged_file_is_not_linted_again_and_an_edit_keeps_the_preamble(self):
        self.write("a.cu", "#include <vector>\n" + RACY)
        self.cached()
        first = self.entries()
        self.assertEqual(
            len(first), 4
        )  # The preamble, the result, the kernels' runs and the files' outlines.
        self.assert_same_as_without()
        self.assertEqual(self.entries(), first)
        self.write("a.cu", "// New.\n#include <vector>\n" + CONFLICTED)
        self.assert_same_as_without()
        kept = [file for file, inode in self.entries().items() if first[file] == inode]
        self.assertEqual(kept, [max(first, key=lambda file: file.stat().st_size)])

    def test_whatever_bears_on_the_result_is_noticed(self):
        self.write("src/a.cu", NAMED)
        self.write("src/local.h", "")
        header = self.write("second/name.h", "#define clear one\n")
        (self.root / "first").mkdir()
        self.assertEqual(self.name(), "one")

        times = header.stat()
        header.write_text("#define clear two\n")
        os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
        self.assertEqual(self.name(), "two")

        shadow = self.write("first/name.h", "#define clear shadow\n")
        self.assertEqual(self.name(), "shadow")
        shadow.unlink()
        self.assertEqual(self.name(), "two")

        self.write("src/local.h", '#if __has_include("extra.h")\n#define two extra\n#endif\n')
        self.assertEqual(self.name(), "two")
        self.write("src/extra.h", "")
        self.assertEqual(self.name(), "extra")

        self.write(".cudalint.yaml", "flags: -Dextra=configured")
        self.assertEqual(self.name(), "configured")
        for option in ("--arch=sm_90", "--block=48", "--grid=3", "--select=all"):
            self.name(option)

    def test_another_build_does_not_use_these_entries(self):
        self.write("a.cu", RACY)
        self.cached()
        first = self.entries()
        copy = shutil.copy(CUDALINT, self.root / "cudalint")
        subprocess.run(
            [copy, "--cuda-path=none", "--format=json", "--cache-dir=.cache"],
            cwd=self.root,
            capture_output=True,
        )
        self.assertEqual(len(self.entries()), 2 * len(first))

    def test_leading_directives_of_every_kind(self):
        self.write("unguarded.h", "struct Once { int n; };\n#undef GIVEN\n")
        self.write("helper.h", "#pragma once\ntemplate <class T> __device__ void add(T* p) { *p += STEP; }\n")
        self.write("kernel.cuh", CONFLICTED)
        self.write("broken.h", "int broken() { return undeclared; }\n")
        self.write("throws.h", "__host__ __device__ inline void stop() { throw 1; }\n")
        body = (
            "__global__ void k(int* p) { add(p); }\nvoid f(int* p) { k<<<1, 32>>>(p); }\n"
            "#ifdef GIVEN\n#error\n#endif\n"
        )
        for middle in (
            "",
            '#include "kernel.cuh"\n#include <vector>\n',
            '#include "broken.h"\n',
            '#include "missing.h"\n',
            '#include "throws.h"\n__global__ void t() { stop(); }\n',
            "#ifdef __NVCC__ /* a\n b */\n#include <vector>\n#else\n#include <missing>\n#endif // c\n",
            "#if 1\n#include <vector>\nint inside;\n#endif\n",
        ):
            with self.subTest(middle):
                self.write(
                    "a.cu",
                    f'#define STEP \\\n 1\n#include "unguarded.h"\n{middle}#include "helper.h"\n{body}',
                )
                outcome = self.assert_same_as_without("a.cu", "--", "-DGIVEN")
                self.assertIn(("helper.h", "data-race"), [(f["file"], f["check"]) for f in outcome.findings])

    def test_state_of_the_preprocessor_that_a_precompiled_header_forgets(self):
        self.write("count.h", "enum { first = __COUNTER__, second = __COUNTER__ };\n")
        self.write("begin.h", '#pragma push_macro("N")\n#undef N\n')
        for opening in (
            '#include "count.h"\n#define N __COUNTER__\n',
            '#define N 2\n#include "begin.h"\n#include <new>\n#pragma pop_macro("N")\n',
            '#define N 2\n#pragma push_macro("N")\n#undef N\n#include <new>\n#pragma pop_macro("N")\n',
            "\n\n\n#if __LINE__ > 3\n#define N 2\n#endif\n#include <new>\n",
        ):
            with self.subTest(opening):
                self.write("a.cu", f"{opening}static_assert(N == 2);\n{RACY}")
                self.assertNotIn("compile error", self.assert_same_as_without("a.cu").err)

    def test_includes_within_a_guard(self):
        opening = "#ifndef A\n#define A\n#include <vector>\n"
        for text in (
            f"{opening}{RACY}#endif\n",
            f"{opening}{RACY}#else\n#error\n#endif\n",
            f"{opening}#else\n#error\n#endif\n{RACY}",
            f"{opening}#endif\n#include <map>\n{RACY}",
            f"{opening}{RACY}",
        ):
            with self.subTest(text):
                self.write("a.cu", text)
                self.assertTrue(self.assert_same_as_without().findings)
                self.assert_same_as_without("--", "-DA")
        self.assertTrue(any(b"stl_vector.h" in file.read_bytes() for file in self.entries()))

    def test_a_link_that_leads_elsewhere(self):
        self.write("a.cu", '#include "current/all.h"\n')
        for version in ("v1", "v2"):
            self.write(f"{version}/inner/all.h", '#include "../k.h"\n')
            self.write(f"{version}/k.h", RACY)
            (self.root / "current").unlink(missing_ok=True)
            (self.root / "current").symlink_to(f"{version}/inner")
            self.assertEqual(self.assert_same_as_without("a.cu").findings[0]["file"], f"{version}/k.h")

    @needs_toolkit
    def test_the_samples_with_the_toolkit(self):
        self.assert_same_as_without(
            f"--cuda-path={TOOLKIT}", "--select=all", REPOSITORY / "samples/reduction"
        )

    def test_a_damaged_or_unusable_cache(self):
        self.write("a.cu", RACY)
        expected = self.cached()
        for damage in (
            lambda data: data[: len(data) // 2],
            lambda data: data[:99] + data[:98:-1],
            lambda _: b"",
        ):
            for file in self.entries():
                file.write_bytes(damage(file.read_bytes()))
            self.assertEqual(self.cached(), expected)
        for unusable in ("a.cu", "a.cu/below", "/proc/cudalint"):
            self.assertEqual(self.lint_json("--cache-dir", unusable), expected)

    def test_runs_at_the_same_time(self):
        self.write("a.cu", RACY)
        with ThreadPoolExecutor(4) as pool:
            outcomes = list(pool.map(lambda _: self.cached(), range(8)))
        self.assertEqual(outcomes, [self.lint_json("--no-cache")] * 8)

    def test_the_default_place_and_none(self):
        self.write("a.cu", RACY)
        self.lint("--no-cache", env={"XDG_CACHE_HOME": str(self.root / ".xdg")})
        self.assertFalse((self.root / ".xdg").exists())
        self.lint(env={"XDG_CACHE_HOME": str(self.root / ".xdg")})
        self.assertTrue(list(self.root.glob(".xdg/cudalint/llvmcache-*")))
