"""Small random kernels, as CUDA text and as the accesses that their threads make.

Every expression is non-negative and uses only operators that mean the same in C++ and in Python, so that the
two sides share one text. Control never depends on data, which makes the accesses of a launch a fixed set.
"""

import functools
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

TYPES = {1: "unsigned char", 2: "short", 4: "int", 8: "long long", 16: "int4"}


@functools.cache
def compiled(expression: str) -> CodeType:
    return compile(expression.replace("/", "//"), "<index>", "eval")


@dataclass(eq=False)
class Array:
    name: str
    space: str
    length: int = 1
    bytes: int = 4


@dataclass(eq=False)
class Access:
    op: str
    array: Array
    index: str
    guard: str = ""
    line: int = 0

    def code(self) -> str:
        # No value is stored twice, since equal stores are no race, and no load is unused.
        element = f"{self.array.name}[{self.index}]"
        is_vector = self.array.bytes == 16
        statement = {
            "load": f"sum += fold({element});",
            "store": f"{element} = {'make_int4(g, g, g, g)' if is_vector else 'stamp += 1009'};",
            "atomic": f"atomicAdd(&{element}, g + 1000000);",
        }[self.op]
        return f"if ({self.guard}) {statement}" if self.guard else statement


class Barrier:
    pass


@dataclass
class Loop:
    """Counts `k` from `first` while it is below `end`."""

    end: int
    body: list["Statement"]
    first: str = "0"
    step: int = 1


Statement = Access | Barrier | Loop


@dataclass(frozen=True)
class Event:
    access: Access
    block: int
    thread: int
    element: int
    barriers_passed: int
    turn: int


@dataclass
class Kernel:
    name: str
    blocks: int
    block: tuple[int, int]
    arrays: list[Array]
    body: list[Statement] = field(default_factory=list)

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1]

    def events(self) -> Iterator[Event]:
        for block in range(self.blocks):
            for thread in range(self.threads):
                yield from self._events_of(block, thread)

    def _events_of(self, block: int, thread: int) -> Iterator[Event]:
        y, x = divmod(thread, self.block[0])
        names = {"x": x, "y": y, "t": thread, "b": block, "g": block * self.threads + thread}
        barriers = 0

        def run(body: list[Statement], turn: int) -> Iterator[Event]:
            nonlocal barriers
            for each in body:
                if isinstance(each, Barrier):
                    barriers += 1
                elif isinstance(each, Loop):
                    first = eval(compiled(each.first), names)
                    for count, names["k"] in enumerate(range(first, each.end, each.step)):
                        yield from run(each.body, count)
                elif not each.guard or eval(compiled(each.guard), names):
                    yield Event(each, block, thread, eval(compiled(each.index), names), barriers, turn)

        return run(self.body, 0)

    def write(self, lines: list[str]) -> None:
        """Appends the kernel and its launch, and tells each access its line."""
        buffers = [array for array in self.arrays if array.space == "global"]
        parameters = "".join(f", {TYPES[array.bytes]}* {array.name}" for array in buffers)
        lines.append(f"__global__ void {self.name}(int* sums{parameters}) {{")
        for array in self.arrays:
            if array.space == "shared":
                lines.append(f"  __shared__ {TYPES[array.bytes]} {array.name}[{array.length}];")
        lines.append("  const int x = threadIdx.x, y = threadIdx.y, t = y * blockDim.x + x, b = blockIdx.x;")
        lines.append("  int g = b * blockDim.x * blockDim.y + t, stamp = g, sum = 0;")
        write_statements(self.body, lines, "  ")
        lines += ["  sums[g] = sum;", "}", f"void launch_{self.name}(int* sums) {{"]
        for array in buffers:
            lines.append(f"  {TYPES[array.bytes]}* {array.name};")
            lines.append(f"  cudaMalloc(&{array.name}, {array.length} * sizeof(*{array.name}));")
        arguments = "".join(f", {array.name}" for array in buffers)
        lines += [f"  {self.name}<<<{self.blocks}, dim3{self.block}>>>(sums{arguments});", "}"]


def write_statements(body: list[Statement], lines: list[str], indent: str) -> None:
    for each in body:
        if isinstance(each, Barrier):
            lines.append(f"{indent}__syncthreads();")
        elif isinstance(each, Loop):
            lines.append(f"{indent}for (int k = {each.first}; k < {each.end}; k += {each.step}) {{")
            write_statements(each.body, lines, indent + "  ")
            lines.append(indent + "}")
        else:
            lines.append(indent + each.code())
            each.line = len(lines)


def source_of(kernels: list[Kernel]) -> list[str]:
    lines = [
        "__device__ int fold(long long v) { return v ^ v >> 32; }",
        "__device__ int fold(int4 v) { return v.x + v.y + v.z + v.w; }",
    ]
    for kernel in kernels:
        kernel.write(lines)
    return lines


class Generator:
    def __init__(self, seed: int, most_blocks: int):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        block = self.pick([(32, 1), (64, 1), (48, 1), (96, 1), (16, 4), (8, 8), (12, 5), (32, 2)])
        self.kernel = Kernel(f"seed{seed}", self.random.randint(1, most_blocks), block, [])

    def guard(self, in_loop: bool) -> str:
        limit, period = self.random.randrange(1, self.kernel.threads), self.pick([2, 3, 4, 32])
        guards = [f"t < {limit}", f"t >= {limit}", f"t == {limit}", f"t % {period} == 1", "(x & 4) == 0"]
        guards += ["b == 0", f"g < {self.kernel.blocks * self.kernel.threads - limit}"]
        guards += [f"k % {period} == 0", f"t + k < {limit}"] if in_loop else []
        return self.pick(guards) if self.random.random() < 0.35 else ""

    def index(self, own: str, count: int, in_loop: bool) -> str:
        """`own` numbers `count` threads."""
        step, shift = self.pick([2, 3, 4, 5, 8, 16, 32, 33]), self.pick([1, 2, 7, 16, 31, 32])
        indices = [f"{own} + {shift}", f"{own} * {step}", f"{own} * {step} + {shift}", f"{own} ^ {shift}"]
        indices += [f"({own} + {shift}) % {count}", f"{own} * {step} % {count}", f"{count - 1} - {own}"]
        indices += [
            f"{own} / {step}",
            f"{own} % {step}",
            f"x * {step} + y",
            f"{own} ^ ({own} >> 3)",
            str(shift),
        ]
        index = self.pick(indices)
        if in_loop:
            index = self.pick([index, f"({index}) + k", f"({index}) + k * {count}", f"({index}) ^ (k % 8)"])
        return index

    def usual_index(self, array: Array, in_loop: bool) -> str:
        if array.space == "shared":
            return self.index("t", self.kernel.threads, in_loop)
        return self.index("g", self.kernel.blocks * self.kernel.threads, in_loop)

    def fit_arrays(self) -> None:
        for event in self.kernel.events():
            event.access.array.length = max(event.access.array.length, event.element + 1)


def synchronising_kernel(seed: int) -> Kernel:
    """About half of these race, and some overrun an array."""
    make = Generator(seed, most_blocks=3)
    kernel, pick, chance = make.kernel, make.pick, make.random.random
    kernel.arrays = [Array("s", "shared"), Array("m", "global")]

    def statements(in_loop: bool) -> Iterator[Statement]:
        for _ in range(make.random.randint(1, 3)):
            array, op = pick(kernel.arrays), pick(["load", "load", "store", "store", "atomic"])
            own = "t" if array.space == "shared" else "g"
            index = own if chance() < 0.4 else make.usual_index(array, in_loop)
            yield Access(op, array, index, make.guard(in_loop))
            if chance() < 0.5:
                yield Barrier()

    kernel.body += statements(in_loop=False)
    if chance() < 0.5:
        kernel.body.append(Loop(pick([2, 3, 5, 8, 70]), list(statements(in_loop=True))))
    kernel.body += statements(in_loop=False)
    make.fit_arrays()
    if chance() < 0.25:
        array = pick(kernel.arrays)
        array.length = max(1, array.length - pick([1, 1, 2, 32]))
    return kernel


def costly_kernel(seed: int) -> Kernel:
    """Loads and stores of every width, within their arrays."""
    make = Generator(seed, most_blocks=2)
    kernel, pick = make.kernel, make.pick

    def access(in_loop: bool) -> Access:
        array = Array(f"a{len(kernel.arrays)}", pick(["shared", "global"]), bytes=pick([1, 2, 4, 4, 8, 16]))
        kernel.arrays.append(array)
        index = make.usual_index(array, in_loop)
        if array.space == "shared":
            index = f"({index}) % {8192 // array.bytes}"
        return Access(pick(["load", "store"]), array, index, make.guard(in_loop))

    kernel.body += [access(in_loop=False) for _ in range(3)]
    kernel.body.append(Loop(pick([2, 4, 7, 16]), [access(in_loop=True)]))
    kernel.body.append(Loop(pick([100, 256]), [access(in_loop=True)], first="t", step=kernel.threads))
    make.fit_arrays()
    return kernel
