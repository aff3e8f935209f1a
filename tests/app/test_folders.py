"""Nothing in an output folder is lost."""

import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from neurodrift import output
from neurodrift.folder import LEDGER_NAME, Folder

FORMAT_1 = Path(__file__).with_name("format-1")
ENDLESS = "simulate -r 2^60 --operator local --cap 2^60 --runs 1"  # so a refusal must come first


def contents(folder="out"):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def put(name, text="mine"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def kept_aside(folder="out"):
    return {name: content for name, content in contents(folder).items() if ".earlier-" in name}


@pytest.fixture(autouse=True)
def quick_figures(monkeypatch):
    monkeypatch.setattr(
        output,
        "_draw_pictures",
        lambda _, __, pictures: [{"svg": b"<svg/>", "pdf": b"%PDF"} for _ in pictures],
    )


@pytest.mark.parametrize("name", ["tables", LEDGER_NAME, "results.json", "runs.csv/mine.txt"])
def test_a_folder_that_cannot_be_used_is_refused_before_the_work(run, name):
    put(f"out/{name}")
    answer = run(f"{ENDLESS} --out out")
    assert (answer.status, contents()) == (2, {name: b"mine"})
    assert str(Path("out", Path(name).parts[0])) in answer.err


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--out", "runs.csv"),
        ("--out", "report.md"),
        ("--out", "tables/runtimes.tex"),
        ("--out", "figures/growth.pdf"),
        ("--ioh", "IOHprofiler_f1_quarter.json"),
    ],
)
def test_a_users_file_is_moved_aside_once(run, caplog, option, name):
    put(f"out/{name}")
    for _ in range(2):
        assert run(f"simulate -r 8 --runs 5 {option} out").status == 0
    assert kept_aside() == {f"{name}.earlier-1": b"mine"}
    (note,) = caplog.messages
    assert str(Path("out", f"{name}.earlier-1")) in note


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


def test_every_edit_of_a_report_is_kept(run):
    assert run("exact -r 4 --out out").status == 0
    for command in ("exact -r 8 --out out", "report out"):
        put("out/report.md", f"before {command}")
        assert run(command).status == 0
    assert kept_aside() == {
        "report.md.earlier-1": b"before exact -r 8 --out out",
        "report.md.earlier-2": b"before report out",
    }


def test_a_folder_with_no_ledger_keeps_all_that_it_had(run):
    put("out/report.md", "# neurodrift simulate\n\nneurodrift 0.1.0, seed 0\n\nMy remark.")
    put("out/runs.csv", "operator,r,run,time,censored,angle,bend,loss\n")
    put("out/figures/drift-8.svg", "<svg><dc:title>Matplotlib</dc:title></svg>")
    shutil.copy(FORMAT_1 / "simulate.json", "out/results.json")
    before = contents()
    for _ in range(2):
        assert run("simulate -r 8 --runs 5 --out out").status == 0
    assert contents()["figures/drift-8.svg"] == before.pop("figures/drift-8.svg")
    assert kept_aside() == {f"{name}.earlier-1": content for name, content in before.items()}


def test_runs_are_replaced_only_by_a_file_that_has_them_all(run):
    for options in ("-r 8,32 --runs 5", "-r 8,16,32 --runs 9"):
        assert run(f"simulate {options} --out out").status == 0
    assert not kept_aside()
    earlier = contents()["runs.csv"]
    assert run("simulate -r 8,16,32 --runs 9 --seed 1 --out out").status == 0
    assert kept_aside() == {"runs.csv.earlier-1": earlier}


def test_a_second_export_keeps_the_first(run):
    assert run("simulate -r 8 --runs 5 --ioh out").status == 0
    first = contents()
    del first[LEDGER_NAME]
    assert run("simulate -r 8 --runs 5 --seed 1 --ioh out").status == 0
    assert kept_aside() == {f"{name}.earlier-1": content for name, content in first.items()}


def test_line_ends_of_windows_are_no_edit(run):
    assert run("simulate -r 8 --runs 5 --at 9 --out out").status == 0
    for name, content in contents().items():
        if not name.endswith((".pdf", ".sqlite")):
            Path("out", name).write_bytes(content.replace(b"\n", b"\r\n"))
    assert run("simulate -r 8 --runs 6 --out out").status == 0
    assert not kept_aside()
    assert "tables/at.csv" not in contents()


def test_a_ledger_of_format_1_is_read(run):
    put("out/report.md", "")
    shutil.copy(FORMAT_1 / "ledger.txt", f"out/{LEDGER_NAME}")
    assert Folder("out")._is_ours("report.md")
    assert run("exact -r 4 --out out").status == 0


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_plot_keeps_a_users_picture_however_it_looks(run, kind):
    path = Path(f"picture.{kind}")
    key = "Software" if kind == "png" else "Creator"
    Figure(figsize=(4.6, 4.4)).savefig(path, dpi=150, metadata={key: "neurodrift"})
    theirs = path.read_bytes()
    for bend in (1, 2):
        assert run(f"fitness --neuron 0,0,{bend} --plot {path}").status == 0
    assert kept_aside(".") == {f"{path}.earlier-1": theirs}
