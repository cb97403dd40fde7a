"""For each rule of the prover, a kernel that needs it, and twins with a fault that it must not hide."""

from dataclasses import dataclass


@dataclass
class Twin:
    check: str
    # "@" stands for `right`, or for one of `faulty`.
    source: str
    right: str
    faulty: tuple[str, ...]


def kernel(body, launch="1, 64", before=""):
    return f"""\
{before}
__global__ void k(int* g, const int* in, int* count, int* sum, int n, int m) {{
  __shared__ int s[256];
  const int t = threadIdx.x, b = blockIdx.x;
  int v = t;
  {body}
  atomicXor(sum, v);
}}
void run(int* g, const int* in, int* count, int* sum, int n, int m) {{
  k<<<{launch}>>>(g, in, count, sum, n, m);
}}
"""


def race(source, right, *faulty):
    return Twin("data-race", source, right, faulty)


def overrun(body, right, *faulty):
    source = f"""\
__global__ void k(int n) {{
  __shared__ volatile int s[64];
  const int t = threadIdx.x;
  {body}
}}
void run(int n) {{ k<<<1, 32>>>(n); }}
"""
    return Twin("out-of-bounds", source, right, faulty)


# Only by factoring a large number could a solver get to these launches.
PASSES = """\
template <int THREADS> __global__ void k(int* g, int n) {
  extern __shared__ int s[];
  s[threadIdx.x] = n;
  __syncthreads();
  if (threadIdx.x == 0) g[blockIdx.x] = s[THREADS - 1];
}
void pass(int* g, int n, int most) {
  int threads = n - 1;
  threads |= threads >> 1, threads |= threads >> 2, threads |= threads >> 4, threads |= threads >> 8;
  threads = n < most ? threads + 1 : most;
  const int blocks = (n + threads - 1) / threads;
  if (threads == 64) k<64><<<blocks, threads, threads * sizeof(int)>>>(g, n);
}
void run(int* g, int n, int most) {
  for (int i = 0; i < 4; ++i)
    if (long(n + i) * most == 999999937L * 999999929L) pass(g, n + i, most / 15000000);
}
"""

# The host's loop is too costly for its later turns to be followed, and those have larger blocks.
SWEEP = (
    "__global__ void k(int* g) { g[blockIdx.x * @ + threadIdx.x] = 1; }\n"
    "int work0(int x) { return cudaGetLastError() + x; }\n"
    + "".join(f"int work{i + 1}(int x) {{ return work{i}(x) + work{i}(x); }}\n" for i in range(13))
    + "void run(int* g, int n) { for (int i = 1; i < n; ++i) { k<<<2, 32 * i>>>(g); work13(i); } }\n"
)

CALLEES = """\
#include <cassert>
__device__ void own(int* g, int t) { g[t] = t; }
__device__ void mirrored(int* g, int t) { g[63 - t] = t; }
__device__ void shared(int* g, int t) { g[t / 2] = t; }
"""

TWINS = {
    "cut-loop": race(SWEEP, "blockDim.x", "64"),
    "warp-phases": race(
        kernel("s[t] = v; @"),
        "__syncwarp(); v = s[t ^ 1];",
        "__syncwarp(); v = s[t ^ 32];",
        "v = s[t ^ 1]; __syncwarp();",
        "if (t < 32) __syncwarp(); v = s[t ^ 1];",
        "__syncwarp(t % 32 < 16 ? 0xffff : 0xffff0000); v = s[t ^ 16];",
        "if (t % 2) __syncwarp(0xaaaaaaaa); else __syncwarp(0x55555555); v = s[t ^ 1];",
    ),
    "warp-loop": race(
        kernel(
            "s[t] = v; __syncthreads(); if (t < 32) for (int d = 32; d > 0; d /= 2) { "
            "v += s[t + d]; __syncwarp(); s[t] = v; @ }"
        ),
        "__syncwarp();",
        "",
    ),
    "tile": race(
        kernel(
            "auto tile = cg::tiled_partition<32>(cg::this_thread_block()); "
            "if (tile.thread_rank() == 0) g[b * tile.meta_group_size() @] = v;",
            "4, 128",
            "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;",
        ),
        "+ tile.meta_group_rank()",
        "+ 2 * tile.meta_group_rank()",
    ),
    "tickets": race(
        kernel("@", "4, 64"),
        "g[atomicAdd(count, 1)] = v;",
        "g[atomicAdd(count, n)] = v;",
        "g[atomicAdd(count, 1) / 2] = v;",
        "g[atomicAdd(count + 2 * b, 1)] = v;",
        "g[atomicAdd(count, 1)] = v; atomicSub(count, 1);",
        "g[atomicAdd(s, 1)] = v;",
    ),
    "tickets-reset": race(
        kernel("for (int i = 0; i < 2; ++i) { if (t == 0) s[0] = 0; __syncthreads(); @ }"),
        "g[atomicAdd(s, 1)] = v; __syncthreads();",
        "g[atomicAdd(s, 1)] = v;",
        "if (t % 2 == i) v = atomicAdd(s, 1); __syncthreads(); if (i == 1) g[v] = 1;",
    ),
    "byte": race(kernel("g[unsigned(t + n) << @ >> 24] = v;"), "24", "23"),
    "toggle": race(
        kernel(
            "for (int i = 0, p = 0; i < n; ++i, p = @) { s[p * 64 + t] = v; __syncthreads(); "
            "v += s[p * 64 + 63 - t]; }"
        ),
        "1 - p",
        "(p + 1) / 2",
    ),
    "butterfly": race(
        kernel(
            "for (int d = 64; d > 0; d /= 2) { __syncthreads(); int i = 2 * t - (t & (d - 1)); "
            "s[i] += s[@]; }"
        ),
        "i + d",
        "i + 2 * d",
    ),
    "partner": race(kernel("int i = b * 64 + t, j = i @ n; if (j > i) g[i] = g[j];", "m, 64"), "^", "|", "+"),
    "swizzle": race(
        kernel("s[(t % 8 * 32 + t / 8) @ t % 8] = v; __syncthreads(); v = s[t];", "1, 256"), "^", "|"
    ),
    "planes": race(
        kernel("int w = n - m + 1, y = blockIdx.y; if (y < m && t < w) g[@ * w + t] = v;", "dim3(9, 9), 64"),
        "(b * m + y)",
        "(b * (m - 1) + y)",
    ),
    "digits": race(
        "__global__ void k(int* g, int a, int b, int c) {\n"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x, rest = i % (b * c);\n"
        "  if (i < a * b * c) g[@] = i;\n"
        "}\n",
        "(i / c % b * c + rest % c) * a + i / b / c",
        "(i / c % b * c + rest % c) * b + i / b / c",
        "(i / b % b * c + rest % c) * a + i / b / c",
        "(rest / c * c + rest % b) * a + i / (b * c)",
        "(rest / c * c + rest % c) * a + i / (b * c) % c",
    ),
    "divisor": race(
        kernel("for (int i = 0; i < in[0]; ++i) if (n > 0) v += m / n; if (n >= 0) g[t * n @] = v;"),
        "+ t",
        "",
    ),
    "bitonic": race(
        kernel(
            "for (int size = 2; size <= 128; size *= 2) for (int d = @; d > 0; d /= 2) { "
            "__syncthreads(); int i = 2 * t - (t & (d - 1)); s[i] += s[i + d]; }"
        ),
        "size / 2",
        "size / 2 + 1",
        "size - 1",
    ),
    "assumed-block": race(
        "__global__ void k(int* g, int n) { __builtin_assume(n @ blockDim.x); "
        "g[blockIdx.x * n + threadIdx.x] = 1; }",
        "==",
        "<=",
    ),
    "chosen-function": race(
        kernel(
            "auto put = n == 1 ? own : n == 2 ? @ : nullptr; if (n == 1 || n == 2) put(g, t);",
            before=CALLEES,
        ),
        "mirrored",
        "shared",
    ),
    "promised-function": race(
        CALLEES + "__global__ void k(int* g, void (*put)(int*, int)) { assert(put == own || put == @); "
        "put(g, threadIdx.x); }\nvoid run(int* g, void (*put)(int*, int)) { k<<<1, 64>>>(g, put); }\n",
        "mirrored",
        "shared",
    ),
    "same-read": race(
        kernel("s[t] = in[t]; __syncthreads(); if (s[t] == 0) { @ if (s[0] != 0) s[t] = 1; }"),
        "",
        "s[t] = 2;",
    ),
    "shared-test": race(
        kernel(
            "auto* f = (float*)s; f[t] = in[t]; __syncthreads(); if (f[@] > 0.5f) { "
            "__syncthreads(); f[t] = 0; }"
        ),
        "0",
        "t",
    ),
    "stored-pointers": race(
        "struct Pair { int *to, *from; };\n"
        "__global__ void k(Pair* p) { p->to[threadIdx.x] = @[threadIdx.x + 1]; }\n"
        "void run(Pair* p) { k<<<1, 64>>>(p); }\n",
        "p->from",
        "p->to",
        "p[blockIdx.x].to",
    ),
    "local-struct": race(
        kernel(
            "struct { int* to; int rank; int kept[4]; } own; own.to = s; own.rank = t; "
            "for (int i = 0; i < 4; ++i) own.kept[i] = in[i]; @ own.to[own.rank] = own.kept[n & 3]; "
            "__syncthreads(); v = s[0];"
        ),
        "",
        "if (n > 9) own.rank = 0;",
    ),
    "library-call": race(
        kernel(
            "curandState state; curand_init(n, t, 0, &state); g[@] = curand(&state);",
            before="#include <curand_kernel.h>",
        ),
        "t",
        "t / 2",
    ),
    "general-launch": race(PASSES.replace("g[blockIdx.x]", "g[@]"), "blockIdx.x", "blockIdx.x / 2"),
    "ring": overrun("for (int i = 0, p = 0; i < n; ++i, p = p == @ ? 0 : p + 1) s[p * 32 + t];", "1", "2"),
    "counted": overrun("int kept = 0; for (int i = 0; i < @; ++i) if (s[t] > i) s[kept++];", "64", "65"),
    "nested": overrun(
        "int at = 0; for (int i = 0; i < 8; ++i) for (int j = 0; j < @; ++j) s[at++];", "8", "9"
    ),
    "after-loop": overrun("if (n > 63 || n < 0) return; int i = 0; while (i @ n) s[i++]; s[i];", "<", "<="),
    "shared-address": overrun(
        "unsigned at = __cvta_generic_to_shared((void*)s); "
        'asm volatile("st.shared.b32 [%0], %1;" :: "r"(at + t * @), "r"(n));',
        "8",
        "12",
    ),
    "shifted-out": race(
        kernel("for (unsigned bit = 1; bit != 0; bit <<= 1) v += in[t] & bit; g[@] = v;"), "t", "0"
    ),
    "skipped-barrier": race(
        kernel(
            "for (int i = 1;; ++i) { for (int j = 0; j < n; ++j) if (@ == j && i < 3) goto next; "
            "__syncthreads(); if (i > 5) break; next:; }"
        ),
        "m",
        "t",
    ),
    "upper-half": race(kernel("g[unsigned(t * @ + n)] = v;"), "0x10000ull", "0x100000000ull"),
    "cleared-struct": race(
        kernel(
            "struct { int kept[200], rank; } own; own.rank = t; own.kept[t] = 1; @ g[own.rank] = own.kept[t];"
        ),
        "",
        "if (n > 3) memset(&own, 0, sizeof own);",
    ),
    "variable-passed": race(
        "__device__ int table[64];\n__global__ void k(int* g) { g[threadIdx.x] = table[63 - threadIdx.x]; }\n"
        "void run() { int* g; @; k<<<1, 64>>>(g); }\n",
        "cudaMalloc(&g, 256)",
        "cudaGetSymbolAddress((void**)&g, table)",
    ),
    "unread-axis": race(
        "__global__ void k(int* g) { g[blockIdx.x * 64 + threadIdx.x] = 1; }\n"
        "void run(int* g, dim3 grid, int rows) { k<<<@, 64>>>(g); }\n",
        "grid",
        "dim3(4, rows)",
    ),
    "unfollowed": race(
        kernel(
            "g[t] = v; @",
            before="__device__ int seen; __device__ void elsewhere(int);\n"
            "__device__ int down(int d) { return d > 0 ? down(d - 1) : seen = threadIdx.x; }",
        ),
        "",
        "if (t == 0) seen = 1; elsewhere(t);",
        "v = down(9);",
        "surf2Dwrite(v, cudaSurfaceObject_t(n), 0, 0);",
        'if (in[t] == 77) { g[99] = v; asm volatile("exit;"); }',
        "if (__isShared(n > 0 ? s : g)) g[99] = v;",
    ),
    "ptx": race(
        kernel("@ if (v < 0 && in[0] == 77) g[0] = t;"),
        'asm("ld.global.u8 %0, [%1];" : "=r"(v) : "l"(in));',
        'asm("ld.global.s8 %0, [%1];" : "=r"(v) : "l"(in));',
        'asm("add.cc.u32 %0, %1, 1; addc.u32 %0, %2, 0;" : "=r"(v) : "r"(in[t]), "r"(n)); '
        "if (v) __syncthreads(); v = 0;",
    ),
    "top-bit": overrun("if (int(@ << t) < 0 && n == 77) s[64];", "1u >> 1", "1u"),
    "bytes": overrun("int c = (n & 255) | (n >> 8 & @) << 24; if (c < 64) s[c];", "127", "255"),
    "tested-sign": overrun("if (n @ 0 && n > -64 && n < 64) s[n * t / 32];", ">=", "<"),
    "upper-bits": overrun("s[unsigned(n) >> @];", "26", "25"),
    "union": overrun(
        "union { struct { int a[2]; long at; } p; int w[4]; } u; u.p.at = 0; u.w[t & 3] = 99; s[u.p.at & @];",
        "63",
        "127",
    ),
    "constant-offset": overrun(
        "float a[4] = {1, 2, 3, 4}; struct { float v[4]; } w{}; "
        "static const int table[4] = {1, 2, 3, 4}; @ s[t] = a[0];",
        "a[0] = a[3] + w.v[3] + table[3];",
        "a[0] = w.v[4];",
        "a[0] = table[4];",
        "a[0] = ((float2*)(a + 3))->y;",
        "*(float4*)(a + 2) = {};",
        "memset(a, 0, 32);",
        "[&](int i) { a[i] = t; }(4);",
    ),
    "overwritten-size": Twin(
        "out-of-bounds",
        "__global__ void k(int* a, int* b) {\n"
        "  __shared__ volatile int s[64]; if (*b >> 6 == 0) { *a = 99; s[*b]; } }\n"
        "void run() { int *a, *b; cudaMalloc(&a, 4); cudaMalloc(&b, 4); k<<<1, 1>>>(a, @); }\n",
        "b",
        ("a",),
    ),
    "bit-count": overrun("s[@ * __popc(n)];", "1", "2"),
    "wide-mask": overrun("if (n >= 0 && n < @) s[s[t] & n];", "64", "65"),
    "packed": overrun(
        "unsigned long long both = (unsigned long long)(n & 1023) << 32 | t; "
        "if (int(both) < 32) s[int(both >> 32) @];",
        "& 63",
        "",
    ),
}
