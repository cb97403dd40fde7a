"""The macros and the architecture that a file is read under, and what is said of the code left out."""

import re
import subprocess

from harness import TOOLKIT, ProjectTest, needs_toolkit, run_cudalint

OVERRUN = "out[threadIdx.x] = tile[threadIdx.x + 1];"
SOUND = "out[threadIdx.x] = tile[threadIdx.x];"
LAUNCH = "void run(float* out) { k<<<1, 64>>>(out); }\n"


def kernel(body):
    start = "__shared__ float tile[64];\ntile[threadIdx.x] = 1;\n__syncthreads();"
    return f"__global__ void k(float* out) {{\n{start}\n{body}\n}}\n"


def under(condition, code, otherwise=None):
    return f"#if {condition}\n{code}\n" + (f"#else\n{otherwise}\n" if otherwise else "") + "#endif\n"


class ConfigurationTest(ProjectTest):
    def examine(self, source, *args):
        self.write("a.cu", source)
        return self.lint_json("a.cu", "--select=correctness", *args)

    def assert_outcome(self, outcome, arch, status, checks):
        self.assertEqual({(k["arch"], k["status"]) for k in outcome.kernels}, {(arch, status)}, outcome.out)
        self.assertEqual([f["check"] for f in outcome.findings], checks)


class HiddenKernelsTest(ConfigurationTest):
    def test_the_macros_that_show_them_are_tried_and_named(self):
        code = kernel(OVERRUN) + LAUNCH
        for source, named in (
            (under("defined(WITH_GPU)", code), "-DWITH_GPU,"),
            (under("A && !B && defined C", code), "-DA -DC,"),
            (under("!defined(WITH_GPU)", "int x;", code), "-DWITH_GPU,"),
            ("#ifndef GPU\n#define GPU 0\n#endif\n" + under("GPU", code), "-DGPU,"),
            (
                "#ifdef BUILD_GPU\n#define GPU 1\n#else\n#define GPU 0\n#endif\n" + under("GPU", code),
                "-DBUILD_GPU,",
            ),
        ):
            with self.subTest(source):
                outcome = self.examine(source)
                self.assert_outcome(outcome, "sm_80", "analyzed", ["out-of-bounds"])
                self.assertIn(f"examined with {named}", outcome.err)

    def test_failing_that_the_condition_is_named(self):
        for prefix, condition, args in (
            ("#define GPU 0\n", "GPU", []),
            ("", "GPU == 3", []),
            ("", "GPU", ["--", "-DGPU=0"]),
            ("", "__CUDA_ARCH__ >= 900", ["--arch=sm_80"]),
        ):
            with self.subTest(condition):
                [finding] = self.examine(prefix + under(condition, kernel(SOUND)), *args).findings
                self.assertEqual((finding["check"], finding["kernel"]), ("not-analyzed", "k"))
                self.assertIn(f"'#if {condition}'", finding["message"])

    def test_code_that_is_commented_out_or_an_alternative_is_left_alone(self):
        self.assertEqual(self.examine(under("0", kernel(OVERRUN))).kernels, [])
        outcome = self.examine(under("defined OTHER", kernel(OVERRUN), kernel(SOUND)) + LAUNCH)
        self.assert_outcome(outcome, "sm_80", "analyzed", [])


class ArchitectureBranchesTest(ConfigurationTest):
    def test_one_that_compiles_the_branch_is_chosen(self):
        helper = "__device__ void copy(float* out, float* tile) {{ {} }}"
        self.write("features.h", "#pragma once\n" + under("__CUDA_ARCH__ >= 1200", "#define NEWEST"))
        for source, arch in (
            (kernel(under("__CUDA_ARCH__ >= 900", OVERRUN)), "sm_90"),
            (kernel(under("__CUDA_ARCH__ >= 860", OVERRUN, SOUND)), "sm_86"),
            (kernel(under("__CUDA_ARCH__ < 800", OVERRUN)), "sm_75"),
            (kernel(under("defined(__CUDA_ARCH_FEAT_SM100_ALL)", OVERRUN)), "sm_100"),
            ('#include "features.h"\n' + kernel(under("defined NEWEST", OVERRUN)), "sm_120"),
            (
                under("__CUDA_ARCH__ >= 900", helper.format(OVERRUN), helper.format(SOUND))
                + kernel("copy(out, tile);"),
                "sm_90",
            ),
        ):
            for cache in ("--no-cache", f"--cache-dir={self.root}/cache"):
                with self.subTest(source, cache=cache):
                    self.assert_outcome(
                        self.examine(source + LAUNCH, cache), arch, "analyzed", ["out-of-bounds"]
                    )

    def test_nothing_is_owed_to_fallbacks_idle_branches_and_unused_helpers(self):
        for source in (
            kernel(under("__CUDA_ARCH__ >= 700", SOUND, OVERRUN)),
            kernel(under("__CUDA_ARCH__ >= 750", SOUND) + under("__CUDA_ARCH__ < 750", OVERRUN)),
            kernel(under("__CUDA_ARCH__ >= 900", "cudaGridDependencySynchronize();") + SOUND),
            kernel(under("__CUDA_ARCH__ == 750", "assert(false); return;") + SOUND),
            "__device__ void unused(int* p) {\n"
            + under("__CUDA_ARCH__ >= 900", "p[0] = 1;")
            + "}\n"
            + kernel(SOUND),
        ):
            with self.subTest(source):
                self.assert_outcome(self.examine(source + LAUNCH), "sm_80", "analyzed", [])

    def test_what_no_one_architecture_compiles_is_a_gap(self):
        helper = "__device__ void first(float* out) {\n" + under("__CUDA_ARCH__ == 860", "*out;") + "}\n"
        source = kernel("first(out);\n" + under("__CUDA_ARCH__ == 900", OVERRUN))
        outcome = self.examine(helper + source + LAUNCH)
        self.assert_outcome(outcome, "sm_86", "partial", [])
        self.assertRegex(outcome.kernels[0]["reason"], "a.cu:11 .*--arch sm_90")

    def test_a_choice_that_loses_the_kernel_is_taken_back(self):
        outcome = self.examine(kernel(under("__CUDA_ARCH__ >= 900", "unknown(out);", OVERRUN)) + LAUNCH)
        self.assert_outcome(outcome, "sm_80", "partial", ["out-of-bounds"])

    def test_only_the_architectures_of_the_build_count(self):
        source = kernel(under("__CUDA_ARCH__ == 750", OVERRUN)) + LAUNCH
        self.assert_outcome(self.examine(source, "--arch=sm_90"), "sm_90", "analyzed", [])
        both = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (75, 90)]
        self.assert_outcome(self.examine(source, "--", *both), "sm_90", "partial", [])
        older = self.examine(source, "--", "-arch=compute_75", "-code=sm_90")
        self.assert_outcome(older, "sm_75", "analyzed", ["out-of-bounds"])


class LimitsTest(ConfigurationTest):
    def launch_with(self, kib, body=SOUND):
        allow = f"cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, {kib} * 1024);"
        return kernel(body) + f"void run(float* out) {{ {allow} k<<<1, 64, {kib} * 1024>>>(out); }}\n"

    def test_ptx_asks_for_the_lowest_architecture_that_has_it(self):
        for ptx, arch in (
            ("fence.proxy.async;", "sm_90"),
            ("wgmma.fence.sync.aligned;", "sm_90"),
            ("tcgen05.fence::before_thread_sync;", "sm_100"),
        ):
            with self.subTest(ptx):
                self.assert_outcome(
                    self.examine(self.launch_with(200, f'asm volatile("{ptx}");')), arch, "analyzed", []
                )
        self.assert_outcome(self.examine(self.launch_with(200)), "sm_80", "analyzed", ["invalid-launch"])

    def test_with_several_they_are_the_smallests(self):
        flags = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (80, 86, 90)]
        outcome = self.examine(self.launch_with(120), "--", *flags)
        self.assert_outcome(outcome, "sm_90", "analyzed", ["invalid-launch"])
        self.assertIn("99 KiB", outcome.findings[0]["message"])

    def test_only_a_specific_architecture_has_large_static_shared_memory(self):
        source = kernel(SOUND).replace("[64]", "[16384]") + LAUNCH
        self.assert_outcome(self.examine(source, "--arch=sm_90a"), "sm_90", "analyzed", [])
        self.assert_outcome(self.examine(source, "--arch=sm_90"), "sm_90", "analyzed", ["invalid-launch"])


class CompileErrorsTest(ConfigurationTest):
    def test_a_launch_that_an_error_drops_is_named(self):
        for host in (
            "void go(float* out) { for (auto& job : jobs()) k<<<1, 2048>>>(out); }",
            "void go(float* out) { k<<<1, THREADS>>>(out); }",
            "void go(Buffer b) { k<<<1, 64>>>(b.data); }",
            "void go(void** arguments) { cudaLaunchKernel((void*)k, 1, THREADS, arguments, 0, 0); }",
            "template <class T> void go(T t) { k<<<1, 64>>>(t.data); } template void go(int);",
        ):
            with self.subTest(host):
                outcome = self.examine(kernel(SOUND) + LAUNCH + host)
                self.assert_outcome(outcome, "sm_80", "partial", [])
                self.assertIn("launch at a.cu:8", outcome.kernels[0]["reason"])
                self.assertRegex(outcome.err, r"hides? the launch of 'k' at \S*a.cu:8")

    def test_an_error_elsewhere_leaves_the_kernel_alone(self):
        outcome = self.examine(kernel(SOUND) + "void run(float* out) { note(); k<<<1, 64>>>(out); }")
        self.assert_outcome(outcome, "sm_80", "analyzed", [])
        self.assertIn("no kernel depends on", outcome.err)

    def test_a_kernel_with_an_error_after_its_signature_is_named(self):
        for rest in (
            "; { *p = 1; }",
            ") { *p = 1; }",
            " *p = 1; }",
            " WHAT { *p = 1; }",
            " : { *p = 1; }",
            " < { *p = 1; }",
            " { *p = 1;",
            " { if (p) *p = 1; } p[1] = 2; }",
            " [ *p = 1; }",
        ):
            with self.subTest(rest):
                findings = self.examine("__global__ void k(int* p)" + rest).findings
                self.assertEqual([(f["check"], f["kernel"]) for f in findings], [("not-analyzed", "k")])

    def test_a_skip_names_the_missing_header(self):
        source = '#include "log.h"\n#include "image.h"\n__global__ void k(Image image) { image.clear(); }'
        [finding] = self.examine(source).findings
        self.assertIn("was not analyzed: 'image.h' could not be found", finding["message"])


@needs_toolkit
class PredefinedMacrosTest(ProjectTest):
    """Each macro that nvcc's device pass defines on the command line has the same value here."""

    # The first is not known without running nvcc; the other two are always on, so that no source lacks them.
    UNCOMPARED = frozenset(
        {"__CUDACC_VER_BUILD__", "__CUDACC_EXTENDED_LAMBDA__", "__CUDACC_RELAXED_CONSTEXPR__"}
    )
    FLAGS = (
        "-arch=sm_80",
        "-arch=sm_90",
        "-arch=sm_90a -rdc=true",
        "-arch=sm_100f -G -dc",
        "-arch=compute_75 -code=sm_90 --default-stream per-thread -Xcompiler -fopenmp",
        "-gencode arch=compute_75,code=sm_75 -gencode arch=compute_120a,code=sm_120a -ewp",
    )

    def macros_of_nvcc(self, flags):
        command = [
            f"{TOOLKIT}/bin/nvcc",
            "--dryrun",
            *([] if "-dc" in flags else ["-c"]),
            *flags.split(),
            "a.cu",
        ]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        if done.returncode != 0:
            return None
        newest = [line for line in done.stderr.splitlines() if " -E " in line and "-D__CUDA_ARCH__=" in line][
            -1
        ]
        macros = {name: value or "1" for name, value in re.findall(r"-D(\w+)=?(\S*)", newest)}
        return macros | ({"_OPENMP": "201511"} if "-fopenmp" in newest else {})

    def test_they_are_nvccs(self):
        self.write("a.cu", "")
        # An older toolkit refuses the newer architectures.
        known = {flags: macros for flags in self.FLAGS if (macros := self.macros_of_nvcc(flags))}
        self.assertIn(self.FLAGS[0], known)
        names = {name for macros in known.values() for name in macros} - self.UNCOMPARED
        for flags, macros in known.items():
            lines = ["#define TEXT_OF(...) #__VA_ARGS__", "#define TEXT(...) TEXT_OF(__VA_ARGS__)"]
            for name in sorted(names):
                if name == "__CUDACC__":
                    lines.append(f"#ifndef {name}\n#error {name}\n#endif")
                else:
                    same = f'__builtin_strcmp(TEXT({name}), "{macros.get(name, name)}") == 0'
                    lines.append(f'static_assert({same}, "{name}");')
            self.write("a.cu", "__global__ void k() {\n" + "\n".join(lines) + "\n}\n")
            with self.subTest(flags):
                outcome = run_cudalint("a.cu", f"--cuda-path={TOOLKIT}", "--", *flags.split(), cwd=self.root)
                self.assertEqual(outcome.status, 0, outcome.out + outcome.err)
                self.assertIn("1 kernel", outcome.err)
