"""Small random kernels, each with what running every one of its threads at every size shows."""

import itertools
import random
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field

LARGEST_SIZE = 5
LARGEST_OTHER_SIZE = 2
LANES = 32
TABLE_LENGTH = 8
# A compiler removes the loads that go into no result.
KEEP_SUM = "sums[b * 64 + t] = v;"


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
    "<<": lambda a, b: a << b,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
}


def text_of(expression):
    if not isinstance(expression, tuple):
        return str(expression)
    operator, left, right = expression
    if operator == "[]":
        return f"{left}[{text_of(right)}]"
    return f"({text_of(left)} {operator} {text_of(right)})"


def value_of(expression, names):
    """The value, and whether its type is unsigned."""
    if isinstance(expression, int):
        return expression, False
    if isinstance(expression, str):
        return names[expression], expression == "u"
    operator, left, right = expression
    if operator == "[]":
        return names[left][value_of(right, names)[0]], False
    (a, first), (b, second) = value_of(left, names), value_of(right, names)
    is_unsigned = first or (second and operator not in (">>", "<<"))
    result = OPERATORS[operator](wrapped(a, is_unsigned), wrapped(b, is_unsigned))
    return (int(result), False) if isinstance(result, bool) else (wrapped(result, is_unsigned), is_unsigned)


class Generator:
    """`t` and `u` are the thread as an int and as an unsigned, `b` the block, and `n` and `m` sizes.

    `p` and `c` are variables, `k` is the last number drawn from a counter, and `r` is a constant table.
    """

    def __init__(self, seed):
        self.random = random.Random(seed)
        # Each kernel dwells on one kind of rule, so that the others' faults do not hide that one's.
        self.theme = self.random.choice(
            ["plain", "plain", "warps", "variables", "masks", "rows", "loads", "digits"]
        )
        self.threads = self.random.choice([8, 40, 64] if self.theme == "warps" else [4, 8])
        self.blocks = self.random.choice([1, 2, 3])
        self.lengths = {"s": 6 * max(8, self.threads), "g": 20 * max(8, self.threads)}
        self.loops = 0

    def themed_index(self, counters):
        pick = self.random.choice
        counter = pick(counters or [2])
        loaded = ("[]", "r", ("&", pick(["t", "b", counter]), TABLE_LENGTH - 1))
        return pick(
            {
                "warps": ["t", ("^", "t", pick([1, 16, 32])), ("+", "t", 1), ("/", "t", pick([32, 33]))],
                "variables": [("+", ("*", pick("pc"), self.threads), "t"), ("+", pick("pc"), "t")],
                "masks": [
                    ("-", ("*", "t", 2), ("&", "t", ("-", counter, 1))),
                    ("+", "t", ("&", pick("tn"), pick([counter, ("-", 0, counter)]))),
                    (pick("^|&"), ("+", "t", "n"), pick(["n", counter, ("<<", 1, ("&", counter, 3))])),
                    ("|", ("<<", "n", pick([1, 2, 3])), "t"),
                    (">>", ("<<", "u", pick([24, 29, 30])), pick([24, 29, 30])),
                ],
                "loads": [
                    "k",
                    "k",
                    ("/", "k", 2),
                    ("+", "k", "t"),
                    ("+", loaded, "t"),
                    ("+", ("*", loaded, 8), "t"),
                ],
            }[self.theme]
        )

    def row_major(self, counters):
        """An index into planes of rows, whose strides may or may not be what its guards say."""
        pick = self.random.choice
        widths = ["n", ("+", "n", 1), ("-", "n", 1), ("*", "n", "m"), ("+", "n", "m")]
        width, height = pick(widths), pick(["m", ("+", "m", 1)])
        row, column = pick([(("/", "t", 2), ("%", "t", 2)), (pick(counters or [0]), "t")])
        line = ("+", ("*", "b", pick([height, height, "m"])), ("+", row, pick([0, 0, 0, 1])))
        index = ("+", ("*", line, pick([width, width, pick(widths)])), column)
        access = pick(["read", "write", "write"]), "g", index
        return "if", ("<", row, height), [("if", ("<", column, width), [access], [])], []

    def split_index(self):
        """A flat index, taken apart and put together in another order, which may or may not be one to one."""
        pick = self.random.choice
        flat = ("+", ("*", "b", self.threads), "t")
        plane = ("*", "n", "m")
        digits = [
            (
                pick(
                    [
                        ("%", flat, "n"),
                        ("%", ("%", flat, plane), "n"),
                        ("-", flat, ("*", ("/", flat, "n"), "n")),
                    ]
                ),
                "n",
            ),
            (
                pick(
                    [
                        ("%", ("/", flat, "n"), "m"),
                        ("/", ("%", flat, plane), "n"),
                        ("%", ("/", flat, "m"), "m"),
                    ]
                ),
                "m",
            ),
            (pick([("/", flat, plane), ("/", ("/", flat, "m"), "n"), ("%", ("/", flat, plane), "n")]), "n"),
        ]
        self.random.shuffle(digits)
        index = digits[0][0]
        for digit, base in digits[1:]:
            index = ("+", ("*", index, pick([base] * 8 + ["n", "m"])), digit)
        limit = pick([("*", plane, "n")] * 4 + [("*", plane, 2), ("*", plane, "m")])
        return "if", ("<", flat, limit), [("write", "g", index)], []

    def themed_statement(self, counters):
        pick = self.random.choice
        if self.theme == "warps":
            return pick([["warp"], ["warp"], ("if", ("<", "t", pick([16, 32])), [["warp"]], [])])
        if self.theme == "variables":
            ring = ("%", ("+", "p", 1), pick([2, 3, 7]))
            toggle = "set", "p", pick([("-", 1, "p"), ("^", "p", 1), ring, ("/", ("+", "p", 9), 2)])
            count = "set", "c", (pick("++-"), "c", pick([1, 1, 2, "n", ("&", "t", 1), *counters]))
            return pick([toggle, count, ("if", self.condition(counters), [count], [])])
        if self.theme == "loads":
            return "draw", pick([1, 1, 1, 2, 0, -1])
        return self.row_major(counters) if self.theme == "rows" else self.loop(counters, 1)

    def index(self, counters, depth=2):
        pick = self.random.choice
        if self.theme not in ("plain", "rows") and depth == 2 and self.random.random() < 0.7:
            return self.themed_index(counters)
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
        if self.theme != "plain" and (depth > 0 or self.theme != "masks") and self.random.random() < 0.35:
            return self.themed_statement(counters)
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
        elif kind == "set":
            lines.append(f"{parts[0]} = {text_of(parts[1])};")
        elif kind == "draw":
            lines.append(f"k = atomicAdd(counter, {parts[0]});")
        elif parts:
            place = f"{parts[0]}[{text_of(parts[1])}]"
            forms = {"read": f"v += {place};", "write": f"{place} = v;", "add": f"atomicAdd(&{place}, v);"}
            lines.append(forms[kind])
        elif kind == "return":
            lines.append(f"{KEEP_SUM} return;")
        else:
            lines.append({"barrier": "__syncthreads();", "warp": "__syncwarp();"}.get(kind, f"{kind};"))
    return "".join(line + "\n" for line in lines)


@dataclass
class Thread:
    names: dict
    counter: list
    turns: list = field(default_factory=list)
    barriers: list = field(default_factory=list)
    warp_barriers: list = field(default_factory=list)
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
            elif kind == "warp":
                self.warp_barriers.append((id(statement), tuple(self.turns)))
            elif kind == "set":
                self.names[parts[0]] = self.value(parts[1])
            elif kind == "draw":
                self.names["k"] = self.counter[0]
                self.counter[0] += parts[0]
            elif parts:
                phases = len(self.barriers), len(self.warp_barriers)
                self.accesses.append((kind, parts[0], self.value(parts[1]), *phases))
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
        self.theme, self.lengths = generator.theme, generator.lengths
        least = 1 if self.theme in ("plain", "rows") else 2
        self.body = [generator.split_index()] if self.theme == "digits" else generator.block([], 2, least)
        self.table = [generator.random.randrange(4) for _ in range(TABLE_LENGTH)]
        # One launch for any size, or one for each, which are then proved in their general form.
        self.sizes = range(LARGEST_SIZE + 1) if generator.random.random() < 0.1 else ["n"]

    def source(self):
        start = f"{self.name}<<<{self.blocks}, {self.threads}>>>(g, sums, r, counter"
        launches = " ".join(f"{start}, {size}, m);" for size in self.sizes)
        return f"""\
__global__ void {self.name}(int* g, int* sums, const int* r, int* counter, int n, int m) {{
__shared__ int s[{self.lengths["s"]}];
const int t = threadIdx.x, b = blockIdx.x;
const unsigned u = threadIdx.x;
int v = t + 1, p = 0, c = 0, k = t;
{source_of(self.body)}{KEEP_SUM}
}}
void run_{self.name}(int n, int m) {{
  if (n < 0 || n > {LARGEST_SIZE} || m < 0 || m > {LARGEST_OTHER_SIZE}) return;
  int *g, *sums, *r, *counter;
  cudaMalloc(&g, {4 * self.lengths["g"]});
  cudaMalloc(&sums, 800);
  cudaMalloc(&r, {4 * TABLE_LENGTH});
  cudaMalloc(&counter, 4);
  {launches}
}}
"""

    def faults(self):
        """Those of "data-race" and "out-of-bounds" that some sizes show."""
        others = range(LARGEST_OTHER_SIZE + 1 if self.theme in ("rows", "digits") else 1)
        return set().union(*(self.faults_at(n, m) for n in range(LARGEST_SIZE + 1) for m in others))

    def faults_at(self, n, m):
        found = set()
        users = defaultdict(set)
        counter = [0]
        for block in range(self.blocks):
            names = {"b": block, "n": n, "m": m, "p": 0, "c": 0, "r": self.table}
            team = [Thread({**names, "t": t, "u": t, "k": t}, counter) for t in range(self.threads)]
            for thread in team:
                thread.run(self.body)
            for number, thread in enumerate(team):
                if thread.barriers != team[0].barriers:
                    found.add("data-race")
                warp = team[number - number % LANES :][:LANES]
                meets = all(other.warp_barriers == thread.warp_barriers for other in warp)
                for kind, array, index, phase, warp_phase in thread.accesses:
                    if not 0 <= index < self.lengths[array]:
                        found.add("out-of-bounds")
                    use = Use(kind, block, number, phase, warp_phase if meets else 0)
                    users[array, block if array == "s" else 0, index].add(use)
        if any(conflict(*pair) for same in users.values() for pair in itertools.combinations(same, 2)):
            found.add("data-race")
        return found


Use = namedtuple("Use", "kind block thread phase warp_phase")


def conflict(a, b):
    if a.kind == b.kind != "write" or (a.block, a.thread) == (b.block, b.thread):
        return False
    is_one_warp = a.thread // LANES == b.thread // LANES
    return a.block != b.block or (a.phase == b.phase and (not is_one_warp or a.warp_phase == b.warp_phase))
