"""Stored runs of a user's code are used only while all that it depends on is the same.

The runs are filed under a key, which is a digest of the code and of every value that it reaches.
"""

import decimal
import subprocess
import sys
from pathlib import Path

import examples
import mpmath
import pytest

import neurodrift
from neurodrift import Setting
from neurodrift.impl.usercode.inspection.fingerprints import HiddenInputError, complete_fingerprint
from neurodrift.impl.usercode.inspection.references import find_toolboxes
from neurodrift.model import parts
from neurodrift.model.text import files

# For each kind of user's code: a file that defines one as `it`, with an imported LIMIT.
KINDS = {
    "adaptive": """
it = neurodrift.AdaptiveOperator(
    start=lambda r: 0.0,
    step=lambda misses, u, r: 1.0 if misses < 10 * LIMIT else 1 + u * (r - 1),
    update=lambda misses, outcome, r: 0.0 if outcome > 0 else misses + 1,
)""",
    "sampler": "it = neurodrift.Operator(lambda s, r: 1, lambda rng, r: rng.integers(LIMIT, r))",
    "mutation": """
@neurodrift.mutation
def it(x, draw, r):
    x[draw.below(2)] += draw.sign() * (1 + draw.below(3 * LIMIT))
    return x""",
    "process": """
it = neurodrift.Process(
    lambda draw, n: 0, lambda k, draw, n: k + draw.chance(1 / (1 + LIMIT)), lambda k, n: k >= n
)""",
}


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    """Return a function that simulates into a folder, and gives the runtimes and the notes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("neurodrift.output.save", lambda *_: None)  # drawing reports is slow

    def simulate(algorithm, out="out"):
        result = neurodrift.simulate(algorithm, 16, runs=20, cap=5000, out=out)
        return result.rows[0].times.tolist(), " ".join(result.notes)

    return simulate


@pytest.mark.parametrize("kind", KINDS)
def test_an_edit_to_an_imported_value_is_noticed(simulate, kind):
    Path("my.py").write_text(f"import neurodrift\nfrom knobs import LIMIT\n{KINDS[kind]}")

    def simulate_with(limit):
        Path("knobs.py").write_text(f"LIMIT = {limit}")
        return simulate("my.py:it" if kind == "process" else Setting(operator="my.py:it"))

    first_times, _ = simulate_with(limit=1)
    edited_times, edited_notes = simulate_with(limit=3)
    assert edited_times != first_times
    assert "run store" not in edited_notes
    restored_times, restored_notes = simulate_with(limit=1)
    assert restored_times == first_times
    assert "20 runs came from the run store" in restored_notes


def test_a_process_from_a_settings_parts_has_one_key_in_every_command():
    code = """
from neurodrift import Setting
from neurodrift.impl.usercode.inspection.fingerprints import complete_fingerprint
parts = "start", "mutate", "loss", "compare", "done"
print(complete_fingerprint(*(getattr(Setting(), name) for name in parts)))
"""
    first_key = subprocess.check_output([sys.executable, "-c", code])
    second_key = subprocess.check_output([sys.executable, "-c", code])
    assert first_key == second_key


def test_a_key_holds_nothing_of_our_own_code(monkeypatch):
    def key():
        setting = Setting(operator="power-law:2")
        inner = neurodrift.Process(setting.start, setting.mutate, setting.done)
        return complete_fingerprint(lambda x, draw, r: inner.step(x, draw, r), setting.loss)

    before = key()
    monkeypatch.setattr(parts, "_length_sampler", lambda operator: lambda draw, r: 0 + 1)
    for moved in (Setting, neurodrift.Process):
        monkeypatch.setattr(moved, "__module__", "neurodrift.elsewhere")
    assert key() == before


def test_a_key_follows_the_setting_whose_parts_are_used():
    changes = [{}, {"rate": "1/2"}, {"operator": "local"}, {"problem": "half"}]
    keys = {complete_fingerprint(Setting(**change).mutate) for change in changes}
    assert len(keys) == len(changes)


def test_parts_notice_an_edit_to_their_operators_file(simulate):
    Path("law.py").write_text("def weight(step, r): return 1 / step")
    process = examples.variant(Setting(operator="law.py:weight"))
    first_times, _ = simulate(process)
    Path("law.py").write_text("def weight(step, r): return 1.0")
    times, notes = simulate(process)
    assert times != first_times
    assert "run store" not in notes


def test_a_setting_that_is_a_keyword_only_default_is_found():
    setting = Setting()

    def step(x, draw, r, *, parts=setting):
        return parts.mutate(x, draw, r)

    assert find_toolboxes(step) == [setting]


def test_a_key_follows_the_precision_of_mpmath_and_decimal():
    def with_mpmath():
        return mpmath.mpf(1) / 3

    def with_decimal():
        return decimal.Decimal(1) / 3

    mpmath_key = complete_fingerprint(with_mpmath)
    decimal_key = complete_fingerprint(with_decimal)
    with mpmath.workdps(3), decimal.localcontext(prec=3):
        assert complete_fingerprint(with_mpmath) != mpmath_key
        assert complete_fingerprint(with_decimal) != decimal_key
    assert complete_fingerprint(with_mpmath) == mpmath_key
    assert complete_fingerprint(with_decimal) == decimal_key


def digest_of_file(folder, source, value):
    """Return the key of the `f` that the source defines, where VALUE and each K equal `value`.

    K is in the modules knobs, parts.inner and tabnanny, which are written beside the source.
    """
    (folder / "parts").mkdir(exist_ok=True)
    (folder / "parts" / "inner.py").write_text(f"K = {value}")
    for name in ("knobs", "tabnanny"):  # the second is a standard module's name too
        (folder / f"{name}.py").write_text(f"K = {value}\nget = weight = lambda s=0, r=0: K")
    (folder / "my.py").write_text(source.replace("VALUE", str(value)))
    return complete_fingerprint(files.run_python(folder / "my.py", "file")[0].f)


def test_a_function_may_import_from_a_package_beside_its_file(tmp_path):
    source = "import parts.inner\ndef f():\n    from parts.inner import K\n    return K"
    for value in (1, 2):
        with pytest.raises(HiddenInputError):
            digest_of_file(tmp_path, source, value)
        function = files.run_python(tmp_path / "my.py", "file")[0].f
        (tmp_path / "other.py").touch()
        files.run_python(tmp_path / "other.py", "file")  # which must not disturb that import
        assert function() == value


def test_code_that_reads_a_file_is_run_anew_with_a_note(simulate):
    def weight(step, r):
        with open("exponent.txt") as file:
            return step ** -float(file.read())

    Path("exponent.txt").write_text("1")
    first_times, _ = simulate(Setting(operator=weight))
    Path("exponent.txt").write_text("2")
    times, notes = simulate(Setting(operator=weight))
    times_without_store, _ = simulate(Setting(operator=weight), out=None)
    assert times != first_times
    assert times == times_without_store
    assert "not stored: its code calls open" in notes


@pytest.mark.parametrize(
    "source",
    [
        "import knobs\ndef f(): return knobs.K",
        "from knobs import get\ndef f(): return get()",
        "from tabnanny import get\ndef f(): return get()",
        "import parts.inner\ndef f(): return parts.inner.K",
        "import knobs\ndef f(): return getattr(knobs, 'K')",
        "def f(k=VALUE): return k",
        "f = (lambda k: lambda: k)(VALUE)",
        "def f(): return f.k\nf.k = VALUE",
        "import functools\nf = functools.partial(pow, VALUE)",
        "import functools\n@functools.cache\ndef g(): return VALUE\ndef f(): return g()",
        "class C:\n    k = VALUE\n    def get(self): return self.k\nf = C().get",
        "import numpy\nT = numpy.zeros(9999)\nT[5000] = VALUE\ndef f(): return T",
        "import numpy\ng = numpy.vectorize(lambda x: x * VALUE)\ndef f(): return g(1)",
        "import numba\n@numba.njit\ndef g(): return VALUE\ndef f(): return g()",
        "import functools\nclass C: __call__ = functools.cache(lambda self: VALUE)\nf = C()",
        "class C:\n    k = property(lambda self: 0, lambda self, k: VALUE)\ndef f(): return C()",
        "class M(type): k = VALUE\nclass C(metaclass=M): pass\ndef f(): return C.k",
        "import functools, numpy\n@functools.wraps(numpy.clip)\ndef f(): return VALUE",
        "import neurodrift as n\nf = [n.Setting(operator=__file__[:-5] + 'knobs.py:weight')]",
        "class C:\n    k: int = VALUE\n    def get(self) -> int: return self.k\nf = C().get",
        "S = {(lambda: VALUE), 'a', 'b'}\ndef f(): return S",
    ],
)
def test_the_digest_follows_every_way_to_a_value(tmp_path, source):
    first, edited, restored = (digest_of_file(tmp_path, source, value) for value in (1, 2, 1))
    assert edited != first
    assert restored == first


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import os\ndef f(): return os.getenv('K')", "os.getenv"),
        ("import os\ndef f(): return os.environ['K']", "os|cannot be read"),
        ("import numpy\ndef f(): return numpy.loadtxt('k')", "loadtxt"),
        ("from pathlib import Path\nP = Path('k')\ndef f(): return P.read_text()", "pathlib"),
        ("import numpy\ndef f(np=numpy): return np.load('k')", "calls load"),
        ("from markupsafe._speedups import _escape_inner as f", "compiled module"),
        ("import time\ndef f(): return time.time()", "time"),
        ("import random\ndef f(): return random.randint(1, 2)", "random"),
        ("def f():\n    import knobs\n    return knobs.K", "imports a module"),
        ("from neurodrift import Setting\ndef f(): return Setting(operator='a.py:w')", "Setting"),
        (
            "def f():\n    def g():\n        from numpy import loadtxt\n"
            "        return loadtxt('k')\n    return g()",
            "imports a module",
        ),
        ("def f(): return eval('K')", "calls eval"),
    ],
)
def test_what_no_digest_can_hold_is_named(tmp_path, source, words):
    with pytest.raises(HiddenInputError, match=words):
        digest_of_file(tmp_path, source, value=1)
