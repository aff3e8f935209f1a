from pathlib import Path

import pytest

from neurodrift import InputError, Setting, check_bound, simulate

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
        CLEAN.encode("utf-16-le"),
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
        (CLEAN + "Total,5,0\n", "Row 6, column 'n'"),
        (CLEAN + "16\n", "Row 6"),
        (CLEAN.replace("10.5", "10,5"), "Row 2 .* has 4 cells"),
        ("n;time\n16;1.234\n16;999\n", "could mean 1.234 or 1234"),
        ("n,r,time\n1,2,3\n", "several size columns.*`size`"),
        ("n,time,evaluations\n1,2,3\n", "several time columns.*`time`"),
        ("a,b\n1,2\n", "no size column"),
        ("n,time\n", "no runs"),
        ("", "empty"),
        (b"PK\x03\x04", "not text"),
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
    table = "algorithm,n,time\nEA,4,1\nea ,4,3\nRLS,4,7\n"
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


@pytest.mark.parametrize(
    ("time", "verdict", "note"),
    [
        (lambda n, k: min(n * n + k, 20_000), "inconclusive", "taken as a cap"),
        (lambda n, k: min(n + k, 1020), "consistent", "If that is a cap"),
        (lambda n, k: 500, "consistent", "Not used: 'mu'."),
    ],
)
def test_an_unmarked_cap_does_not_pass_for_slow_growth(tmp_path, time, verdict, note):
    rows = [f"{2**e},{time(2**e, k)},1" for e in range(5, 11) for k in range(10)]
    (tmp_path / "runs.csv").write_text("\n".join(["n,time,mu", *rows]))
    result = check_bound(tmp_path / "runs.csv", "n log n")
    assert result.growth.verdict == verdict
    assert any(note in each for each in result.notes)


@pytest.mark.parametrize("cell", ["#N/A", "#NV", "#DIV/0!", "#NAME?", "#WERT!"])
def test_a_spreadsheets_error_is_no_comment(read, cell):
    with pytest.raises(InputError, match="Row 4, column 'n'"):
        read(CLEAN.replace("1024", cell))
