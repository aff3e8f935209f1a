import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

from neurodrift import InputError, Process, Setting, check_bound, conform, simulate
from neurodrift.model.text import files

CLEAN = "n,time,censored\n16,10.5,0\n16,1200,0\n1024,1000000,1\n1048576,7.25,0\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "runs.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        rows = check_bound(path, "n", **options).rows
        return [(row.r, row.runs, row.mean, row.censored) for row in rows]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        ("Läufe, März\n" + CLEAN).encode("cp1252"),
        ("Runs by Müller\n" + CLEAN).encode("cp850"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("\n", ",,\n\n,,,\n"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS.replace("1000000", "1.000.000").replace("1024", "1.024"),
        "Runtime by size, n;;\n;;\n" + SEMICOLONS,
        "Size,time\n\n" + CLEAN,
        CLEAN.replace("n,time,censored", "Dimension,Run Time (iterations),CENSORED"),
        CLEAN.replace("1000000", "1e6").replace("1048576", "2^20").replace("16,", "16.0,"),
        CLEAN.replace("1000000", '"1,000,000"').replace("1200", "1 200"),
        CLEAN.replace("censored", "success").replace(",0\n", ",TRUE\n").replace(",1\n", ",no\n"),
        CLEAN.replace("1024", "n,time,censored\n# second batch\n1024"),
    ],
)
def test_files_as_people_save_them(read, content):
    assert read(content) == [(16, 2, 605.25, 0), (1024, 1, 1e6, 1), (2**20, 1, 7.25, 0)]


def test_a_size_keeps_all_its_digits(read):
    assert read(f"r,time\n{2**60 - 1},1\n")[0][0] == 2**60 - 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("1200", "oops"), "Row 3, column 'time'.*'oops'"),
        (CLEAN.replace("1200", ""), "Row 3, column 'time'"),
        (CLEAN.replace("1200", "nan"), "Row 3, column 'time'"),
        (CLEAN.replace("1200", "-1"), "Row 3, column 'time'"),
        (CLEAN.replace("1024", "10.5"), "Row 4, column 'n'"),
        (CLEAN.replace(",1\n", ",maybe\n"), "Row 4, column 'censored'"),
        (CLEAN + "Total,5,\n", "Row 6 .* looks like a summary"),
        (CLEAN + "16\n", "Row 6"),
        (CLEAN.replace("10.5", "10,5"), "Row 2 .* has 4 cells"),
        ("n;time\n16;1.234\n16;999\n", "could mean 1.234 or 1234"),
        ("n,r,time\n1,2,3\n", "several size columns.*`size`"),
        ("n,time,evaluations\n1,2,3\n", "several time columns.*`time`"),
        ("a,b\n1,2\n", "no size column"),
        ("n,time\n", "no runs"),
        ("", "empty"),
        (b"PK\x03\x04", "not text"),
        (CLEAN.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        ("INFO run 1 began\nINFO run 1 took 23 steps at size 8\n" * 2, "no table.*log"),
        ("n=8 seed=1 evals=23\nn=8 seed=2 evals=25\n", "no table.*log"),
        ("size 8 time 23\nsize 8 time 25\n", "no table.*log"),
        ("[10:00:01] n: 8, time: 23\n[10:00:02] n: 8, time: 25\n", "no table.*log"),
        ("algorithm,bits,steps\nEA with rate 1 and mu 2,8,23\n", "no size column among"),
        ("n,,\n8,1,23\n8,2,25\n", "no time column.* has blank cells above column 2, column 3"),
        (",,time\n8,1,23\n8,2,25\n", "no size column.* has blank cells"),
        ("EA,8,23\nRLS,8,25\n", "has no header"),
        ("8,23,true\n8,25,false\n", "has no header"),
        ("8,23,25,27\n16,53,54,56\n", "has no header"),
        ("evaluations raw_y\n1 3.0\n", "IOHexperimenter's logs.*Give the folder"),
        pytest.param(CLEAN + "8,5," + "0" * 200_000, "Row 6 .* cell of more than", id="long"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_a_total_is_seen_in_any_column(read):
    table = "merge,n,time\nsum,4,5\nsum,8,6\n"
    assert len(read(table)) == 2
    with pytest.raises(InputError, match=r"Row 4 .* 'Total'"):
        read(table + "Total,12,11\n")


def test_labels_group_runs_but_a_total_is_no_group(read):
    table = "algorithm,n,time\nEA,4,1\nEA ,4,3\nRLS,4,7\n"
    assert read(table) == [(4, 2, 2, 0), (4, 1, 7, 0)]
    with pytest.raises(InputError, match=r"Row 5 .* summary"):
        read(table + "Total,12,11\n")


def test_columns_can_be_named(read):
    assert read("n,bits,time,steps\n1,8,2,30\n", size="BITS", time="steps") == [(8, 1, 30, 0)]


def test_exports_are_read_back(tmp_path):
    result = simulate(
        Setting(), "8..64", operator=["harmonic", "local"], runs=40, cap=150, bound="r",
        out=tmp_path / "out", ioh=tmp_path / "ioh",
    )  # fmt: skip
    from_csv = check_bound(tmp_path / "out" / "runs.csv", "r")
    from_ioh = check_bound(tmp_path / "ioh", "r", target=0)
    assert from_csv.growths == result.growths
    for own, table, ioh in zip(result.rows, from_csv.rows, from_ioh.rows, strict=True):
        assert (table.operator, table.mean, table.censored) == (
            own.operator,
            own.mean,
            own.censored,
        )
        assert (ioh.mean, ioh.censored) == (pytest.approx(own.mean + 1), own.censored)
    lines = Path(tmp_path, "out", "runs.csv").read_text().splitlines()
    assert (lines[0], len(lines)) == ("operator,r,run,time,censored,angle,bend,loss", 1 + 8 * 40)


def test_an_ioh_folder_needs_a_target_and_all_its_runs(tmp_path):
    simulate(Setting(), 8, runs=3, ioh=tmp_path)
    with pytest.raises(InputError, match="`target`"):
        check_bound(tmp_path, "n")
    (data,) = tmp_path.rglob("*.dat")
    data.write_text(data.read_text().rpartition("evaluations")[0])
    with pytest.raises(InputError, match="2 runs, and its index lists 3"):
        check_bound(tmp_path, "n", target=0)


def test_an_empty_ioh_log_is_called_empty(tmp_path, caplog):
    simulate(Setting(), 8, runs=3, ioh=tmp_path)
    (data,) = tmp_path.rglob("*.dat")
    data.write_text("")
    with pytest.raises(InputError, match="is empty, and its index lists 3 runs"):
        check_bound(tmp_path, "n", target=0)
    assert not caplog.records


def test_an_ioh_export_gives_the_verdict_of_simulate_at_any_target(tmp_path):
    result = simulate(Setting(), "10,14,22,30,46", runs=60, cap=400, bound="r", ioh=tmp_path)
    (growth,) = check_bound(tmp_path, "r", target="recorded").growths
    assert replace(growth, operator="harmonic") == result.growth
    assert all(row.censored == 60 for row in check_bound(tmp_path, "r", target=0).rows)


def test_an_ioh_export_conforms(tmp_path):
    result = simulate(Setting(), "8,16", runs=300, cap=50, ioh=tmp_path)
    found = conform(tmp_path, Setting(), target=0)
    assert found.passed
    assert [row.mean for row in found.rows] == [row.mean for row in result.rows]


def climb(height, draw, n, speed=1):
    return height + draw.chance(speed * (n - height) / n)


@pytest.mark.parametrize("name", ["Total", "mean", "# 1", "time"])
def test_runs_csv_gives_the_verdict_of_simulate_whatever_things_are_called(tmp_path, name):
    fields = [
        "success",
        "failed",
        "converged",
        "size",
        "evals",
        "algorithm",
        "sd",
        "count",
        "speed",
    ]
    variables = dict.fromkeys(fields, lambda height, n: 0)
    process = Process(lambda draw, n: 0, climb, lambda height, n: height == n, variables, name=name)
    options = {"bound": "n log(n) / speed", "sweep": "speed=1/2,1"}
    result = simulate(process, "8..64", runs=20, out=tmp_path, **options)
    assert check_bound(tmp_path / "runs.csv", options["bound"]).growths == result.growths


def test_exported_names_that_differ_in_letter_case_stay_apart(read):
    table = "operator,r,run,time,censored\nw,4,0,1,0\nW,4,0,3,0\n"
    assert read(table) == [(4, 1, 1, 0), (4, 1, 3, 0)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["µ=5", "Größe", "é", "λ=8", "(μ+λ)", "ρ≤½"])
def test_a_short_label_keeps_its_letters(tmp_path, label, encoding):
    content = f"algorithm,n,time\n{label},4,9\n".encode(encoding, "replace")
    (tmp_path / "runs.csv").write_bytes(content)
    (row,) = check_bound(tmp_path / "runs.csv", "n").rows
    assert row.operator == label.encode(encoding, "replace").decode(encoding)


def test_a_python_file_may_name_its_encoding(tmp_path):
    (tmp_path / "my.py").write_bytes("# coding: koi8-r\nNAME = 'шаг'\n".encode("koi8-r"))
    (module,) = files.run_python(tmp_path / "my.py", "file")
    assert module.NAME == "шаг"


def test_a_long_cell_takes_little_memory(read):
    table = "n,time,status,genes\n8,1,ok," + "01" * 50_000 + "\n" + "8,1,timeout,0110\n" * 2000
    table += "8,1,timeout " + " " * 100_000 + ",0110\n"
    read(CLEAN)  # so that imports do not count
    tracemalloc.start()
    try:
        assert read(table) == [(8, 2002, 1, 2001)]
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("cell", ["#N/A", "#NV", "#DIV/0!", "#NAME?", "#WERT!"])
def test_a_spreadsheets_error_is_no_comment(read, cell):
    with pytest.raises(InputError, match="Row 4, column 'n'"):
        read(CLEAN.replace("1024", cell))
