import importlib.util
import sys

import numba
import pytest

from neurodrift.impl.insides import cache


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    """Gives a cached function as a new process would find it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "halving.py").write_text("def half(x): return x // 2")
    spec = importlib.util.spec_from_file_location("halving", tmp_path / "halving.py")
    monkeypatch.setitem(sys.modules, "halving", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)

    def loaded():
        cache.enable(compilable := numba.njit(module.half), module.half)
        return compilable

    return loaded


def result_and_hits(function, value):
    return repr(function(value)), sum(function.stats.cache_hits.values())


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("kept", [0, 0.5], ids=["emptied", "cut"])
def test_a_damaged_cache_is_made_again(loaded, tmp_path, pattern, kept):
    loaded()(7)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert [result_and_hits(loaded(), 7) for _ in range(2)] == [("3", 0), ("3", 1)]


def test_two_processes_that_compile_at_once_do_not_swap_their_code(loaded, tmp_path):
    loaded()(7)
    (index,) = tmp_path.rglob("*.nbi")
    first = index.read_bytes()
    index.unlink()  # the second process looked before the first had written
    loaded()(7.0)
    index.write_bytes(first)  # and the first one's index landed last
    assert result_and_hits(loaded(), 7) == ("3", 1)
    assert repr(loaded()(7.0)) == "3.0"
