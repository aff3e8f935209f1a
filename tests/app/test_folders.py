"""Only what neurodrift wrote is replaced or removed."""

import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from neurodrift.folder import LEDGER_NAME
from neurodrift.output import results_folder

FORMAT_1 = Path(__file__).with_name("format-1")
ENDLESS = "simulate -r 2^60 --operator local --cap 2^60 --runs 1"  # so a refusal must come first


def contents(folder="out"):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def put(name, text="mine"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--out", "runs.csv"),
        ("--out", "report.md"),
        ("--out", "report.html"),
        ("--out", "tables"),
        ("--out", "tables/runtimes.tex"),
        ("--out", "figures/runtimes.pdf"),
        ("--out", LEDGER_NAME),
        ("--ioh", "IOHprofiler_f1_quarter.json"),
    ],
)
def test_a_users_file_is_refused_before_the_work(run, option, name):
    put(f"out/{name}")
    answer = run(f"{ENDLESS} {option} out")
    assert (answer.status, contents()) == (2, {name: b"mine"})
    assert str(Path("out", name)) in answer.err


def test_a_reused_folder_loses_only_our_outdated_files(run):
    theirs = ["notes.txt", "figures/sketch.svg", "tables/mine.csv"]
    for name in theirs:
        put(f"out/{name}")
    assert run("simulate -r 8 --runs 5 --at 9 --out out").status == 0
    put("out/tables/at.csv", "edited")
    assert run("drift -r 8 --potential X --out out").status == 0
    assert run("drift -r 8 --potential X --out fresh").status == 0
    left = contents().keys() - contents("fresh").keys()
    assert left == {*theirs, "tables/at.csv", "runs.csv", "runs.sqlite"}

    put("out/report.md", "edited")
    before = contents()
    for command in ("exact -r 8 --out out", "report out"):
        assert "edited since" in run(command).err
    assert contents() == before


def put_as_released(table, figure):
    put(f"out/tables/{table}.tex", "\\begin{tabular}{r}\n\\toprule")
    put(f"out/tables/{table}.csv")
    put(f"out/figures/{figure}.svg")
    Figure().savefig(f"out/figures/{figure}.svg", metadata={"Date": None})
    put("out/report.md", "# neurodrift simulate\n\nneurodrift 0.1.0, seed 0\n")
    put("out/runs.csv", "operator,r,run,time,censored,angle,bend,loss\n")
    shutil.copy(FORMAT_1 / "simulate.json", "out/results.json")


def test_a_folder_of_the_first_release_is_ours(run):
    put_as_released("runtimes", "drift-8")
    theirs = ["figures/sketch.svg", "figures/drift.pdf", "tables/theorems.tex", "tables/checks.csv"]
    for name in theirs:
        put(f"out/{name}")
    assert run("simulate -r 8 --runs 5 --out out").status == 0
    after = contents()
    assert {name for name in after if after[name] == b"mine"} == set(theirs)
    assert "figures/drift-8.svg" not in after


def test_so_are_the_tables_of_a_users_claims_that_it_checked_earlier(run):
    put_as_released("mine-witness", "mine")
    assert results_folder("out", "verify", ["mine"]).names("tables/*.csv")


def test_a_users_file_beside_released_results_is_not_ours(run):
    put("out/report.md", "I ran neurodrift 0.1.0.")
    shutil.copy(FORMAT_1 / "exact.json", "out/results.json")
    assert "report.md is in the way" in run("exact -r 8 --out out").err


@pytest.mark.parametrize("name", ["figures/drift-proof.svg", "proofs/drift/001.smt2"])
def test_a_proofs_files_are_in_the_way_only_of_a_proof(run, name):
    put(f"out/{name}")
    assert "in the way" in run("drift -r 8 --potential X --prove --out out").err
    assert contents() == {name: b"mine"}
    assert run("drift -r 8 --potential X --out out").status == 0


def test_a_ledger_of_format_1_is_read(run):
    put("out/report.md", "")
    shutil.copy(FORMAT_1 / "ledger.txt", f"out/{LEDGER_NAME}")
    assert run("exact -r 4 --out out").status == 0


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_plot_replaces_only_a_picture_of_ours(run, kind):
    path, command = Path(f"picture.{kind}"), f"fitness --neuron 0,0,1 --plot picture.{kind}"
    assert [run(command).status for _ in range(2)] == [0, 0]
    Figure().savefig(path, dpi=150)
    theirs = path.read_bytes()
    assert (run(command).status, path.read_bytes()) == (2, theirs)
