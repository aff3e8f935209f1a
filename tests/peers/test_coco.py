"""Our advice on COCO's data works on what COCO writes."""

from unittest.mock import Mock
from urllib.error import URLError

import cocoex
import pandas
import pytest

from neurodrift import InputError, check_bound


def test_the_advised_code_loads_cocos_runs_with_their_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # On import, cocopp would fetch its lists of published data into the user's cache.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("urllib.request.urlretrieve", Mock(side_effect=URLError("offline")))
    import cocopp

    observer = cocoex.Observer("bbob", "result_folder: run")
    for problem in cocoex.Suite("bbob", "instances: 1-3", "dimensions: 2,3 function_indices: 1"):
        problem.observe_with(observer)
        unobserved = cocoex.BareProblem("bbob", 1, problem.dimension, problem.id_instance)
        optimum = unobserved.best_parameter()
        for _ in range(10 * problem.dimension):
            problem([4.5] * problem.dimension)
        if problem.id_instance > 1:  # the run on the first instance fails
            problem(optimum)
    with pytest.raises(InputError, match="COCO") as caught:
        check_bound(observer.result_folder, "n")
    code = str(caught.value).partition("in Python: ")[2]
    rows = check_bound(eval(code, {"cocopp": cocopp, "pandas": pandas}), "n").rows
    assert [(row.r, row.times.tolist(), row.censored) for row in rows] == [
        (2, [20, 21, 21], 1),
        (3, [30, 31, 31], 1),
    ]
