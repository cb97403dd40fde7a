"""Programs of several files: each is examined with its callers, and with what they call."""

import json

from harness import ProjectTest

KERNEL = """\
__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 1;
}
"""
LAUNCHER = KERNEL + "void fillAll(float* x, int n) { fill<<<(n + 63) / 64, 64>>>(x, n); }\n"

OVERRUN = [("fill.cu", "out-of-bounds")]


def main_with(count, declaration="void fillAll(float* x, int n);", call="fillAll(x, {});"):
    return f"""\
#include <cuda_runtime.h>
{declaration}
int main() {{
  float* x;
  cudaMalloc((void**)&x, 100 * sizeof(float));
  {call.format(count)}
  cudaFree(x);
}}
"""


class LinkingTest(ProjectTest):
    def faults(self, *args):
        return self.checks("--select=correctness", *args)

    def test_a_caller_in_cpp_gives_the_sizes(self):
        self.write("fill.cu", LAUNCHER)
        self.write("app/main.cpp", main_with(101))
        (finding,) = self.lint_json("--select=correctness", "fill.cu").findings
        self.assertEqual((finding["check"], finding["severity"]), ("out-of-bounds", "error"))
        self.assertIn("app/main.cpp", [note["file"] for note in finding["notes"]])

    def test_a_caller_in_c_links_by_its_plain_name(self):
        self.write("fill.cu", LAUNCHER.replace("void fillAll", 'extern "C" void fillAll'))
        self.write("main.c", main_with(101))
        self.assertEqual(self.faults("fill.cu"), OVERRUN)

    def test_an_overload_is_another_function(self):
        self.write("fill.cu", LAUNCHER)
        self.write("main.cpp", main_with(101, "void fillAll(float* x, long n);"))
        self.assertEqual(self.faults("fill.cu"), [])

    def test_a_library_function_is_not_its_namesake(self):
        self.write("fill.cu", LAUNCHER.replace("fillAll", "poll"))
        self.write("main.cpp", "#include <poll.h>\nint main() { pollfd wait{}; return poll(&wait, 1, 0); }\n")
        self.assertEqual(self.faults("fill.cu"), [])

    def test_a_cached_result_follows_its_callers(self):
        self.write("fill.cu", LAUNCHER)
        self.assertEqual(self.faults("fill.cu"), [])
        self.write("main.cpp", main_with(101))
        self.assertEqual(self.faults("fill.cu"), OVERRUN)
        self.write("main.cpp", main_with(100))
        self.assertEqual(self.faults("fill.cu"), [])

    def test_programs_side_by_side_keep_to_their_own_files(self):
        for name, count in {"right": 100, "wrong": 101}.items():
            self.write(f"{name}/fill.cu", LAUNCHER)
            self.write(f"{name}/main.cpp", main_with(count))
        self.assertEqual(self.faults("."), [("wrong/fill.cu", "out-of-bounds")])

    def test_the_build_picks_among_equal_definitions(self):
        self.write("fill.cu", LAUNCHER)
        self.write("old.cu", LAUNCHER)
        self.write("main.cpp", main_with(101))
        commands = [{"directory": str(self.root), "file": "fill.cu", "command": "nvcc -c fill.cu"}]
        self.write("compile_commands.json", json.dumps(commands))
        self.assertEqual(self.faults("."), OVERRUN)

    def test_a_launch_of_another_files_kernel_is_reported_however_the_files_are_named(self):
        self.write("fill.cu", KERNEL)
        self.write(
            "main.cu", main_with(2048, "__global__ void fill(float*, int);", "fill<<<1, {}>>>(x, 100);")
        )
        expected = [("main.cu", "invalid-launch")]
        for arguments in (["."], ["main.cu"], ["--no-cache", "main.cu"]):
            self.assertEqual(self.faults(*arguments), expected, arguments)
        shards = [self.faults(f"--shard={index}/2", ".") for index in (1, 2)]
        self.assertEqual(shards[0] + shards[1], expected)

    def test_a_class_allocates_in_one_file_and_launches_in_another(self):
        self.write("row.h", "struct Row { explicit Row(int n); void fill(); float* data; int size; };\n")
        self.write(
            "row.cpp",
            '#include "row.h"\n#include <cuda_runtime.h>\n'
            "Row::Row(int n) : size(n) { cudaMalloc((void**)&data, n); }\n",
        )
        self.write(
            "fill.cu", '#include "row.h"\n' + KERNEL + "void Row::fill() { ::fill<<<2, 64>>>(data, size); }\n"
        )
        self.write("main.cpp", '#include "row.h"\nint main() { Row row(100); row.fill(); }\n')
        self.assertEqual(self.faults("fill.cu"), OVERRUN)

    def test_each_file_keeps_its_own_statics_and_shares_the_rest(self):
        self.write(
            "fill.cu",
            KERNEL + "static const int kCount = 101;\nextern float* shared;\n"
            "void fillShared() { fill<<<2, 64>>>(shared, kCount); }\n",
        )
        self.write(
            "main.cpp",
            "#include <cuda_runtime.h>\nstatic const int kCount = 100;\nfloat* shared;\nvoid fillShared();\n"
            "int main() { cudaMalloc((void**)&shared, kCount * sizeof(float)); fillShared(); }\n",
        )
        self.assertEqual(self.faults("fill.cu"), OVERRUN)

    def test_device_functions_and_constants_of_another_file_are_followed(self):
        self.write(
            "slot.cu",
            "extern __device__ const int kSkip = 1;\n__device__ int slot(int i) { return 2 * i; }\n",
        )
        self.write(
            "fill.cu",
            "extern __device__ const int kSkip;\n__device__ int slot(int i);\n"
            "__global__ void fill() { __shared__ volatile int tile[63]; "
            "tile[slot(threadIdx.x) + kSkip] = 0; }\n"
            "int main() { fill<<<1, 32>>>(); }\n",
        )
        outcome = self.lint_json("--select=correctness", "fill.cu")
        self.assertEqual([finding["check"] for finding in outcome.findings], ["out-of-bounds"])
        self.assertEqual([kernel["status"] for kernel in outcome.kernels], ["analyzed"])

    def test_a_broken_caller_costs_nothing(self):
        self.write("fill.cu", LAUNCHER.replace("if (i < n) ", ""))
        alone = self.faults("fill.cu")
        self.assertEqual(alone, [("fill.cu", "missing-bounds-check")])
        self.write(
            "main.cpp",
            '#include "lost.h"\nvoid fillAll(float*, int);\nint main() { fillAll(lost::x, 64); }\n',
        )
        self.assertEqual(self.faults("fill.cu"), alone)

    def test_some_callers_do_not_pass_for_all(self):
        self.write("fill.cu", LAUNCHER.replace("if (i < n) ", ""))
        for index in range(9):
            self.write(
                f"user{index}.cpp",
                f"void fillAll(float*, int);\nvoid use{index}(float* x) {{ fillAll(x, 64); }}\n",
            )
        self.assertEqual(self.faults("fill.cu"), [("fill.cu", "missing-bounds-check")])
        (self.root / "user8.cpp").unlink()
        self.assertEqual(self.faults("fill.cu"), [])

    def test_unsaved_text_is_linked_too(self):
        self.write("fill.cu", LAUNCHER)
        self.write("main.cpp", main_with(100))
        edited = LAUNCHER.replace("i < n", "i <= n").encode()
        findings = self.lint_json(
            "--select=correctness", "--stdin-filename=fill.cu", "-", stdin=edited
        ).findings
        self.assertEqual(
            [(each["check"], each["severity"]) for each in findings], [("out-of-bounds", "error")]
        )
