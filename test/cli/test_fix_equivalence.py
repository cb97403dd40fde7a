"""A safe fix leaves the same global memory: seeded kernels are run before and after `--fix`."""

import random
import re

from harness import ProjectTest

SEEDS = range(60)
HELPERS = """template <class T> __device__ T plain(T e) { return e; }
template <class T> __device__ void bump(T& e) { e += 3; }
template <class T> __device__ T after(const T& e, int k) { return (&e)[k]; }
template <class T> __device__ T atomicPeek(T* p, int k) { return p[k]; }
"""


def kernel_of(seed: int) -> str:
    """Fills a tile, works on it in a few steps, and reads it down its columns. About half use it flat."""
    make = random.Random(seed)
    kind = make.choice(["float", "int", "unsigned", "double", "long long", "short"])
    side, width = make.choice([(32, 32), (16, 16), (16, 32), (32, 64), (8, 32), (16, 64)])
    planes = make.choice([0, 0, 1, 2])
    tile = f"tile[{planes - 1}]" if planes else "tile"
    cells, shift = side * width, make.randint(1, 7)
    row, column = "y", make.choice(["x", f"(x + {shift}) % {width}", f"x ^ {shift}", f"{width - 1} - x"])
    element = f"{tile}[{row}][{column}]"
    understood = [
        f"sum += {element};",
        f"sum += plain({element});",
        f"bump({element});",
        f"{{ {kind}& own = {element}; own += 1; }}",
        f"sum += {tile}[0][x] + sizeof({element});",
        f"if (x >= {shift}) sum += {tile}[y][x - {shift}];",
        f"for (int k = 0; k < {width}; k += {width // 2}) sum += {tile}[y][k + x / 2];",
        f"sum += {tile}[t / {width}][t % {width}];",
    ]
    flat = [
        f"sum += {tile}[0][t];",
        f"sum += (&{tile}[0][0])[t];",
        f"sum += reinterpret_cast<{kind}*>({tile})[{cells - 1} - t];",
        f"sum += after({tile}[0][0], t);",
        f"sum += atomicPeek(&{tile}[0][0], t);",
        f"{{ {kind}& first = {tile}[0][0]; sum += (&first)[t]; }}",
        f"if (y > 0) sum += {tile}[y][x - {shift}];",
        f"if (y < {side - 1}) sum += {tile}[y][x + {width - shift}];",
        f"if (y < {side - 1}) for (int k = 0; k <= {width}; k += {width}) sum += {tile}[y][k];",
        "sum += sizeof(tile) / 16;",
        f"{{ using Row = decltype({tile}[0]); sum += sizeof(Row); }}",
    ]
    steps = [make.choice(flat if make.random() < 0.25 else understood) for _ in range(make.randint(1, 4))]
    is_template = make.random() < 0.3
    extent = "W" if is_template else width
    body = "".join(f"  {step}\n  __syncthreads();\n" for step in steps)
    kernel = f"seed{seed}<{width}>" if is_template else f"seed{seed}"
    return f"""{HELPERS}{"template <int W>" if is_template else ""}
__global__ void seed{seed}({kind}* out) {{
  __shared__ {kind} tile{f"[{planes}]" if planes else ""}[{side}][{extent}];
  const int x = threadIdx.x, y = threadIdx.y, t = y * {side} + x;
  for (int k = x; k < {extent}; k += {side}) {tile}[y][k] = y * {width} + k + blockIdx.x;
  __syncthreads();
  {kind} sum = 0;
{body}  for (int turn = 0; turn < 8; ++turn) sum += {tile}[x][(y + turn) % {width}];
  out[blockIdx.x * {side * side} + t] = sum;
}}
void launch({kind}* out) {{ {kernel}<<<2, dim3({side}, {side})>>>(out); }}
"""


class EquivalenceTest(ProjectTest):
    def memory_of(self, name: str) -> list[str]:
        digests = re.findall(r"^memory .*", self.lint("--dump", "memory", name).err, re.MULTILINE)
        self.assertTrue(digests, name)
        return digests

    def test_a_safe_fix_leaves_the_same_memory(self):
        sources = {f"seed{seed}.cu": kernel_of(seed) for seed in SEEDS}
        for name, text in sources.items():
            self.write(f"before/{name}", text)
            self.write(f"after/{name}", text)
        self.lint("--fix", "after")
        fixed = [name for name, text in sources.items() if (self.root / "after" / name).read_text() != text]
        self.assertGreater(len(fixed), len(sources) // 4)
        for name in fixed:
            with self.subTest(name):
                self.assertEqual(self.memory_of(f"before/{name}"), self.memory_of(f"after/{name}"))

    def test_the_digest_shows_a_padding_that_does_harm(self):
        flat = [text for text in map(kernel_of, SEEDS) if "[0][0])[t]" in text or "[0][t]" in text][:3]
        self.assertTrue(flat)
        for text in flat:
            self.write("before.cu", text)
            self.write("after.cu", re.sub(r"(__shared__ .*)\];", r"\1 + 1];", text))
            self.assertNotEqual(self.memory_of("before.cu"), self.memory_of("after.cu"))
