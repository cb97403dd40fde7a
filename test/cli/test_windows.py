"""Sources and databases that were written on Windows."""

import json

from harness import ProjectTest

OVERRUN = """
__global__ void k(float* out) { __shared__ float tile[TILE]; tile[threadIdx.x] = 1; out[0] = 0; }
"""


class WindowsTest(ProjectTest):
    def assert_overrun_in(self, file, *args):
        outcome = self.lint_json("--select=out-of-bounds", *args)
        self.assertEqual(
            [(f["file"], f["check"], f["severity"]) for f in outcome.findings],
            [(file, "out-of-bounds", "error")],
            outcome.err,
        )
        self.assertEqual([k["status"] for k in outcome.kernels], ["analyzed"])
        self.assertNotIn("compile error", outcome.err)

    def test_keywords_and_the_types_of_windows_h(self):
        for host in (
            "__forceinline void run(float* out, unsigned __int64 n) { k<<<1, 64>>>(out); }",
            "typedef unsigned __int32 u32;\nvoid __stdcall run(float* out) { k<<<1, u32(64)>>>(out); }",
            "typedef long long __int64;\nvoid run(float* out, __int64 n) { k<<<1, 64>>>(out); }",
            '#include <Windows.h>\nextern "C" __declspec(dllexport) BOOL WINAPI run(float* out) {\n'
            "  static_assert(sizeof(DWORD) == 4); LARGE_INTEGER t; QueryPerformanceCounter(&t);\n"
            "  k<<<1, 64>>>(out); return TRUE; }",
        ):
            with self.subTest(host):
                self.write("a.cu", "#define TILE 32" + OVERRUN + host)
                self.assert_overrun_in("a.cu")

    def test_includes_in_another_letter_case(self):
        self.write("src/Kernels/Tile.cuh", '#pragma once\n#include <Stdio.h>\n#include "SIZES.H"' + OVERRUN)
        self.write("include/Sizes.h", "#define TILE 32\n")
        self.write(
            "src/a.cu",
            '#include "kernels\\tile.cuh"\n#include "Kernels/Tile.cuh"\n'
            "void run(float* out) { k<<<1, 64>>>(out); }",
        )
        self.assert_overrun_in("src/Kernels/Tile.cuh")

    def test_a_database_of_visual_studio(self):
        self.write(
            "src/a.cu", "#include <size.h>" + OVERRUN + "void run(float* out) { k<<<1, THREADS>>>(out); }"
        )
        self.write("src/near/size.h", "#define TILE 64\n")
        self.write("my libs/deep/down/size.h", "#ifndef WIN32\n#define TILE 32\n#endif\n")
        self.write(
            "out/build/x64-Debug/CMakeFiles/includes.rsp", '-I"C:\\Users\\Ann\\demo\\my libs\\deep\\down"\r\n'
        )
        entry = {
            "directory": "C:/Users/Ann/demo/out/build/x64-Debug",
            "command": r"C:\PROGRA~1\NVIDIA~2\CUDA\v12.4\bin\nvcc.exe -DWIN32 "
            r'--options-file CMakeFiles\includes.rsp -Xcompiler="/EHsc /DTHREADS=64" -x cu '
            r"-c C:\Users\Ann\demo\src\a.cu -o a.cu.obj -Xcompiler=-FdCMakeFiles\demo.dir\,-FS",
            "file": r"c:\Users\Ann\demo\src\a.cu",
        }
        self.write("out/build/x64-Debug/compile_commands.json", json.dumps([entry]))
        self.assert_overrun_in("src/a.cu", "-p", "out/build/x64-Debug")
