"""Small random kernels, each with what running every one of its threads at every size shows."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

LARGEST_SIZE = 5
LENGTHS = {"s": 48, "g": 160}
# A compiler removes the loads that go into no result.
KEEP_SUM = "sums[b * 8 + t] = v;"


def wrapped(value, is_unsigned):
    value %= 2**32
    return value if is_unsigned or value < 2**31 else value - 2**32


def truncated(left, right):
    return abs(left) // right * (1 if left >= 0 else -1)


OPERATORS = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": truncated,
    "%": lambda a, b: a - truncated(a, b) * b,
    "^": lambda a, b: a ^ b,
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    ">>": lambda a, b: a >> b,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
}


def text_of(expression):
    if not isinstance(expression, tuple):
        return str(expression)
    operator, left, right = expression
    return f"({text_of(left)} {operator} {text_of(right)})"


def value_of(expression, names):
    """The value, and whether its type is unsigned."""
    if isinstance(expression, int):
        return expression, False
    if isinstance(expression, str):
        return names[expression], expression == "u"
    operator, left, right = expression
    (a, first), (b, second) = value_of(left, names), value_of(right, names)
    is_unsigned = first or (second and operator != ">>")
    result = OPERATORS[operator](wrapped(a, is_unsigned), wrapped(b, is_unsigned))
    return (int(result), False) if isinstance(result, bool) else (wrapped(result, is_unsigned), is_unsigned)


class Generator:
    """`t` and `u` are the thread as an int and as an unsigned, `b` the block and `n` a size."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.threads = self.random.choice([4, 8])
        self.blocks = self.random.choice([1, 2, 3])
        self.loops = 0

    def index(self, counters, depth=2):
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.3:
            return pick(["t", "t", "t", "u", *counters])
        inner = self.index(counters, depth - 1)
        uniform = pick([1, 2, 3, self.threads, "n", *counters])
        return pick(
            [
                ("+", inner, uniform),
                ("-", inner, uniform),
                ("+", ("*", inner, uniform), pick([0, 1, *counters])),
                ("+", ("*", pick(["b", "n", *counters]), pick([self.threads, "n"])), inner),
                (pick(["/", "%"]), inner, pick([2, 3, self.threads, ("+", "n", 1)])),
                (pick(["^", "&", "|"]), inner, uniform),
                (">>", inner, 1),
            ]
        )

    def condition(self, counters):
        pick = self.random.choice
        left = pick([self.index(counters, 1), self.index(counters, 1), "n", "b", *counters])
        return pick(["<", "<", "<=", "==", "!="]), left, pick([0, 1, 2, "n", *counters])

    def loop(self, counters, depth):
        pick = self.random.choice
        self.loops += 1
        name = f"i{self.loops}"
        start, test, step = pick(
            [
                (0, ("<", name, pick([2, 3, "n"])), ("+", name, 1)),
                ("t", ("<", name, pick([12, "n"])), ("+", name, pick([3, self.threads]))),
                (pick([self.threads // 2, "n"]), ("<", 0, name), (pick(["/", ">>"]), name, 2)),
                (1, ("<", name, self.threads), ("*", name, 2)),
            ]
        )
        return "for", name, start, test, step, self.block([*counters, name], depth - 1)

    def statement(self, counters, depth):
        roll = self.random.random()
        if roll < 0.2 and depth > 0:
            return self.loop(counters, depth)
        if roll < 0.35 and depth > 0:
            return "if", self.condition(counters), self.block(counters, depth - 1), self.block(counters, 0, 0)
        if roll < 0.4:
            return (
                "if",
                self.condition(counters),
                [(self.random.choice(["break", "continue"]) if counters else "return",)],
                [],
            )
        if roll < 0.62:
            # A list, so that each barrier is an object of its own.
            return ["barrier"]
        array = self.random.choice("ssg")
        index = self.index(counters)
        if array == "g" and self.random.random() < 0.8:
            index = ("+", ("*", "b", self.random.choice([self.threads, 50])), index)
        return self.random.choice(["read", "write", "write", "add"]), array, index

    def block(self, counters, depth, least=1):
        return [self.statement(counters, depth) for _ in range(self.random.randint(least, 2 + least))]


def source_of(statements):
    lines = []
    for kind, *parts in statements:
        if kind == "for":
            name, start, test, step, body = parts
            head = f"int {name} = {start}; {text_of(test)}; {name} = {text_of(step)}"
            lines.append(f"for ({head}) {{\n{source_of(body)}}}")
        elif kind == "if":
            lines.append(
                f"if {text_of(parts[0])} {{\n{source_of(parts[1])}}} else {{\n{source_of(parts[2])}}}"
            )
        elif parts:
            place = f"{parts[0]}[{text_of(parts[1])}]"
            forms = {"read": f"v += {place};", "write": f"{place} = v;", "add": f"atomicAdd(&{place}, v);"}
            lines.append(forms[kind])
        elif kind == "return":
            lines.append(f"{KEEP_SUM} return;")
        else:
            lines.append("__syncthreads();" if kind == "barrier" else f"{kind};")
    return "".join(line + "\n" for line in lines)


@dataclass
class Thread:
    names: dict
    turns: list = field(default_factory=list)
    barriers: list = field(default_factory=list)
    accesses: list = field(default_factory=list)

    def value(self, expression):
        return value_of(expression, self.names)[0]

    def run(self, statements):
        """Returns the jump that ends them, if any."""
        for statement in statements:
            kind, *parts = statement
            jump = kind if kind in ("break", "continue", "return") else None
            if kind == "for":
                self.loop(*parts)
            elif kind == "if":
                jump = self.run(parts[1] if self.value(parts[0]) else parts[2])
            elif kind == "barrier":
                self.barriers.append((id(statement), tuple(self.turns)))
            elif parts:
                self.accesses.append((kind, parts[0], self.value(parts[1]), len(self.barriers)))
            if jump:
                return jump
        return None

    def loop(self, name, start, test, step, body):
        self.names[name] = self.value(start)
        self.turns.append(0)
        while self.value(test) and self.run(body) != "break":
            self.names[name] = self.value(step)
            self.turns[-1] += 1
        self.turns.pop()


class Kernel:
    def __init__(self, seed):
        generator = Generator(seed)
        self.name = f"k{seed}"
        self.threads, self.blocks = generator.threads, generator.blocks
        self.body = generator.block([], 2)

    def source(self):
        return f"""\
__global__ void {self.name}(int* g, int* sums, int n) {{
__shared__ int s[{LENGTHS["s"]}];
const int t = threadIdx.x, b = blockIdx.x;
const unsigned u = threadIdx.x;
int v = t + 1;
{source_of(self.body)}{KEEP_SUM}
}}
void run_{self.name}(int n) {{
  if (n < 0 || n > {LARGEST_SIZE}) return;
  int *g, *sums;
  cudaMalloc(&g, {4 * LENGTHS["g"]});
  cudaMalloc(&sums, 400);
  {self.name}<<<{self.blocks}, {self.threads}>>>(g, sums, n);
}}
"""

    def faults(self):
        """Those of "data-race" and "out-of-bounds" that some size shows."""
        found = set()
        for size in range(LARGEST_SIZE + 1):
            users = defaultdict(set)
            for block in range(self.blocks):
                team = [Thread({"t": t, "u": t, "b": block, "n": size}) for t in range(self.threads)]
                for number, thread in enumerate(team):
                    thread.run(self.body)
                    if thread.barriers != team[0].barriers:
                        found.add("data-race")
                    for kind, array, index, phase in thread.accesses:
                        if not 0 <= index < LENGTHS[array]:
                            found.add("out-of-bounds")
                        users[array, block if array == "s" else 0, index].add((kind, block, number, phase))
            if any(conflict(a, b) for same in users.values() for a in same for b in same):
                found.add("data-race")
        return found


def conflict(first, second):
    if first[0] == second[0] != "write" or first[1:3] == second[1:3]:
        return False
    return first[1] != second[1] or first[3] == second[3]
