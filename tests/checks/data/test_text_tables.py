"""Tables in text files are read as people save them, and what cannot be read is named."""

import tracemalloc

import pytest

from neurodrift import InputError, check_bound
from neurodrift.model.text import files

CLEAN = "n,time,censored\n16,10.5,0\n16,1200,0\n1024,1000000,1\n1048576,7.25,0\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    """A function that saves a file, and returns (r, runs, mean, censored) for each size in it."""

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
def test_a_file_is_read_however_it_was_saved(read, content):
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


def test_options_choose_the_columns_in_any_letter_case(read):
    assert read("n,bits,time,steps\n1,8,2,30\n", size="BITS", time="steps") == [(8, 1, 30, 0)]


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
