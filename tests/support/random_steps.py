"""Seeded random step functions, and a run in which each compiled step is held against CPython.

A step reads its inputs from tables, by the time in its state. Their first rows are tame, and the
values at the edges come only after more steps than a trial takes.
"""

import math
import random
import re
from typing import NamedTuple

import against_python
import numpy as np

from neurodrift import InputError
from neurodrift.impl.usercode import kernels
from neurodrift.impl.usercode.callbacks import Callback
from neurodrift.impl.usercode.program import Program
from neurodrift.impl.usercode.tape import Tape

TAME_STEPS, STEPS = 250, 700
# I, F and B stand for an integer, a float and a truth value; V, M and W for arrays of these; L for
# a list of integers. Each is replaced by a variable or by another of its forms.
LEAVES = {
    "I": ["i", "j", "k", "i", "j", "n", "0", "1", "2", "-3", "7", "2**31", "2**53", "v[0]"],
    "F": ["x", "y", "x", "y", "0.5", "2.0", "-1.5", "1e18", "w[1]", "1", "i"],
    "B": ["p", "q", "True", "m[0]"],
    "V": ["v"],
    "M": ["m"],
    "W": ["w"],
    "L": ["items"],
}
FORMS = {
    "I": """(I + I); (I - I); (I * I); (I // I); (I % I); (I ** (I % 70)); pow(I, I % 5); (-I);
        (~I); abs(I); (I & I); (I | I); (I ^ I); (I << I); (I >> I); min(I, I); max(I, I, I);
        int(F); round(F); math.floor(F); math.ceil(F); int(B); (I + B); (B + B); (B * I);
        (I if B else I); (I or I); (I and I); V[I]; V[I % 4]; V.sum(); sum(V); V.max();
        np.argmin(V); np.argmax(W); M.sum(); sum(M); len(L); L[I]; sum(L); max(L); (I, I)[I % 3];
        divmod(I, I)[1]; math.gcd(I, I); np.count_nonzero(M); draw.below(1 + I % 9);
        draw.binomial(I % 50, 0.3); draw.sign(); helper(I, I); np.int64(I); np.sign(I);
        len(range(I, I, I)); len(V[I:I]); L.count(I); np.argsort(V)[0];
        np.argsort(V, kind="mergesort")[1]; cached(I); sorted(L)[-1]; np.prod(V);
        np.searchsorted(np.sort(V), I); np.bincount(V % 5)[0]""",
    "F": """(F + F); (F - F); (F * F); (F / F); (I / I); (F // F); (F % F); (F ** F); (F ** I);
        (F ** 2); (I ** -2); pow(I, -1); (-F); abs(F); (F * I); (I + F); (F * B); min(F, F);
        max(F, I); float(I); (F if B else I); (F or F); math.sqrt(F); math.exp(F); math.log(F);
        math.log2(I); np.exp(F); np.log(F); math.sin(F); math.pow(F, F); np.floor(F); W[I % 4];
        W.sum(); sum(W); W.mean(); V.mean(); W.min(); sum([F, F]); helper(F, F); (F, I)[0];
        (1.1 ** I); (2.0 ** -I); cached(F)""",
    "B": """(I < I); (I == I); (F <= F); (F == I); (I > F); (I != F); (not B); (not I);
        (B and B); (B or B); (B & B); (B ^ B); (I < I <= I); bool(F); M[I % 4]; (~M[1]);
        M.any(); np.all(V); (I in L); (I in (I, I)); ((I, F) < (I, F)); (L == L);
        draw.chance(0.5); math.isinf(F); draw.chance(min(1, abs(F))); np.array_equal(V, V);
        max(B, B)""",
    "V": """(V + V); (V * I); (I - V); (V % I); (V // I); (V ^ M); (M * I); (V * M); (-V);
        np.abs(V); V.copy(); V[::-1]; np.sort(V); np.cumsum(V); np.where(M, V, I);
        np.array([I, I, I, I]); np.array([I for k in range(4)]); M.astype(np.int64);
        W.astype(int); np.full(4, I); (V ** 2); np.arange(4); V[V % 4]; np.maximum(V, I);
        np.append(V[1:], I); np.zeros(4, dtype=int); np.concatenate((V[2:], V[:2]));
        V.reshape(2, 2).ravel(); np.roll(V, I); np.clip(V, I, I); np.flip(V); (I ** (V % 70));
        np.hstack((np.delete(V, I), V[:1]))""",
    "M": """(V < V); (V == I); (W > F); (V < F); (V >= W); (~M); (M & M); (M ^ B);
        np.logical_or(M, M); np.array([B, B, B, B]);
        np.array([draw.chance(0.5) for _ in range(4)]); V.astype(bool)""",
    "W": """np.array([F for k in range(1, 6) if k != 2]);
        (W + W); (W * F); (V * F); (V / I); (F / W); (W - V); (W * M); (W ** 2); np.sqrt(W);
        np.array([F, F, F, F]); np.full(4, F); V.astype(float); np.where(M, W, V); W[::-1];
        np.exp(W); np.log(W); np.cumsum(W); np.clip(W, F, F)""",
    "L": """[I, I]; [I for k in range(I % 4)]; [k for k in L if B]; list(V); (L + L);
        ([I] * (I % 4)); L[I:]; L[::-1]; sorted(L); L.copy(); [a * b for a, b in zip(L, V)];
        list(range(I % 3, 4)); [a + b for a, b in enumerate(L)]""",
}
# Most of these are not on the allow-list. If one is compiled, it must be right all the same.
BEYOND = {
    "I": """(~B); (-B); (B - B); (I if B else B); np.int8(I); V.astype(np.uint8)[0]; {I: I}[I];
        (V.astype(np.int8)[0] * I); list({I, I, I})[0]; int(round(F, 1)); (I @ I);
        sum(k for k in L); np.argsort(W)[1]; int(np.round(F)); (I ** I); pow(I, I % 9, I);
        hash(I); L[B]; math.comb(I % 60, 30); V.astype(np.uint8).sum(); np.uint64(I); (B << I);
        min(B, I)""",
    "F": """round(F, 1); np.dot(W, W); math.hypot(F, F); np.float32(F); W.std(); np.power(F, F);
        math.copysign(1, F); math.fmod(F, F); np.median(W); math.nan;
        math.lgamma(F)""",
    "B": "(I is I); all(L); (V is V); isinstance(F, float); np.isclose(F, F); (B is True)",
    "V": "(M + M); (V << I); (V % V); (V ** I); np.diff(V)",
    "M": "(M + M); (M * M); (M - M); np.isin(V, V)",
    "W": "(W ** F); (W // F); np.sin(W); np.round(W)",
    "L": "list({I, I}); list(reversed(L)); sorted(L, key=lambda k: k % 3); [I, B]; [I, F]",
}
STATEMENTS = """i = I; j = I; i += I; j *= I; i -= B; x = F; y = F; x += F; y *= F; x = I;
    p = B; q = B; i, j = j, I; x, y = y, F; v = V; m = M; w = W; items = L; v[I % 4] = I;
    v[I] = F; v[0] += I; m[I % 4] = B; m[1] = I; w[I % 4] = F; v += V; v ^= M; w *= F; m ^= M;
    v[1:] += v[:-1]; v[1:] = v[:-1]; v[:] = V; v[::2] = I; v[M] = I; v[V % 4] += 1;
    v[V % 4] = V; v[:] = v[::-1]; v[0], v[1] = v[1], v[0]; v.sort(); items.append(I);
    items += L; items[I] = I; items.sort(); i = items.pop(); items.insert(I, I);
    items.reverse(); i, j = V[:2]; change(V, I); i = late; late = I;
    best = I if best is None or best < I else best; i = best; x = nested(F); assert B"""
BLOCKS = "if B:; if B:; if I:; for k in range(I % 4):; for k in V:; for k in L[:3]:; while spin():"
TEMPLATE = """from functools import cache
INTS = np.array({ints})
FLOATS = np.array({floats})
def helper(a, b):
    return a * b + a if a < b else a - b
@cache
def cached(a):
    return a * a
def change(array, a):
    array[2] = a
def seen(number, draw):
    if 0 < abs(number) < 1e300:
        draw.choice((abs(number), 0.0))
    return 1 if number < 0 else 0
def tried(state, draw, n):
    t = state[0]
    i, j, k = int(INTS[t, 0]), {numpys}(INTS[t, 1]), state[1] % 5
    x, y = float(FLOATS[t, 0]), FLOATS[t, 1]
    p, q = t % 2 == 0, INTS[t, 2] > 0
{arrays}
    best = None
    def nested(a):
        return a + i
{body}
    digest = i % 1000003 + j % 999983 + 2 * seen(x, draw) + 4 * seen(y, draw) + (8 if p else 0)
{digests}
    return t + 1, digest + (16 if q else 0)
"""
CONTAINERS = {  # how each is made, and how it goes into the digest
    "v": ("INTS[t, 2:6].copy()", "item % 1000003"),
    "m": ("INTS[t, 2:6] % 2 == 0", "(1 if item else 0)"),
    "w": ("FLOATS[t, 2:6].copy()", "seen(item, draw)"),
    "items": ("[i, j, 2]", "item % 1000003"),
}


def _split(text):
    return [form.strip() for form in text.split(";")]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.beyond = self.rng.choice([0, 0, 0, 0.15])  # the chance of a form from BEYOND

    def filled(self, form, depth):
        return re.sub(r"\b[IFBVMWL]\b", lambda letter: self.expression(letter[0], depth), form)

    def expression(self, letter, depth):
        if depth == 0 or self.rng.random() < 0.35:
            return self.rng.choice(LEAVES[letter])
        forms = BEYOND if self.rng.random() < self.beyond else FORMS
        return self.filled(self.rng.choice(_split(forms[letter])), depth - 1)

    def lines(self, count, depth):
        lines = []
        for _ in range(count):
            if depth and self.rng.random() < 0.3:
                lines += self.block(depth)
            else:
                lines.append(self.filled(self.rng.choice(_split(STATEMENTS)), 2))
        return lines

    def block(self, depth):
        head = self.filled(self.rng.choice(_split(BLOCKS)), 1).replace("spin()", "draw.chance(0.6)")
        inner = self.lines(self.rng.randint(1, 2), depth - 1)
        if not head.startswith("if") and self.rng.random() < 0.4:
            inner.insert(
                0, f"if {self.expression('B', 1)}: {self.rng.choice(['break', 'continue'])}"
            )
        lines = [head, *(f"    {line}" for line in inner)]
        if self.rng.random() < 0.4:
            lines += ["else:", *(f"    {line}" for line in self.lines(1, depth - 1))]
        return lines

    def table(self, value):
        wildness = [0] * TAME_STEPS + [0.15, 0.15, 0.5] * STEPS
        return [[value(self.rng, wildness[t]) for _ in range(6)] for t in range(STEPS)]

    def source(self):
        lines = self.lines(self.rng.randint(2, 4), 2)
        if re.search(r"= late", "\n".join(lines)):
            lines.insert(0, f"if {self.expression('B', 1)}: late = 5")
        body = "\n".join(f"    {line}" for line in lines)
        used = [name for name in CONTAINERS if re.search(rf"\b{name}\b", body)]
        digest = "    for item in {}:\n        digest = (3 * digest + {}) % 1000003"
        return TEMPLATE.format(
            ints=self.table(against_python.any_int),
            floats=str(self.table(against_python.any_float)).replace("inf", "math.inf"),
            numpys=self.rng.choice(["int", ""]),
            arrays="\n".join(f"    {name} = {CONTAINERS[name][0]}" for name in used),
            body=body,
            digests="\n".join(digest.format(name, CONTAINERS[name][1]) for name in used),
        )


class Comparison(NamedTuple):
    refusal: str | None = None
    early: int = 0  # steps that compiled code took as Python does, on tame values
    late: int = 0  # and on those at the edges
    difference: str | None = None


def comparison(seed):
    """Run the seed's program. Where compiled code gives up, the step is Python's by definition."""
    source = Writer(seed).source()
    step = against_python.function_of(source)
    program = Program("generated", 10, step, lambda draw, n: (0, 0), None)
    compiled = kernels.kernel(step, None, program.shape, starts=False)
    if compiled.refusal:
        return Comparison(compiled.refusal)
    take_step = Callback(compiled.code.address, compiled)
    tape = Tape(program.r, 2, None, walking=False)
    tape.put_on_trial()
    agreed, digest = [], 0
    for t in range(STEPS):
        tape.begin_step()
        tape.header["stream"], tape.state[:] = t, (t, digest)
        if math.isnan(take_step(tape.address, 1.0, 0.0)):
            continue
        found = tape.state.tolist(), int(tape.header["noted"])
        tape.header["stream"] = t
        try:
            state, _ = program.interpret(tape, np.array([t, digest]))
            expected = state, int(tape.header["noted"])
        except InputError as error:
            expected = str(error)
        if found != expected:
            code = source[source.index("def tried") :]
            return Comparison(difference=f"At t = {t}: {found}, but in Python {expected}.\n{code}")
        agreed.append(t)
        digest = found[0][1]
    late = sum(t >= TAME_STEPS for t in agreed)
    return Comparison(None, len(agreed) - late, late)
