import gzip
import pickle

import pandas as pd
import pytest
from openpyxl import Workbook

from nnkit.datasets import read_table
from nnkit.datasets._readers import files

CLEAN = "petal_length,mass,site,species\n1.5,1200,NA,setosa\n4.125,980,Café,null\n"
ROWS = [
    ["petal_length", "mass", "site", "species"],
    [1.5, 1200, "NA", "setosa"],
    [4.125, 980, "Café", "null"],
]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean.csv": CLEAN,
    "clean.tsv": CLEAN.replace(",", "\t"),
    "clean.csv.gz": gzip.compress(CLEAN.encode()),
    "semicolons.csv": "sep=;\n" + SEMICOLONS.replace("1200", "1.200"),
    "lines.jsonl": pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_json(orient="records", lines=True),
    "a.parquet.gzip": pd.DataFrame(ROWS[1:], [7, 3], ROWS[0]).to_parquet(compression="gzip"),
    "weka.arff": "% a note\n@relation r\n@attribute 'Petal Length' real\n@attribute mass numeric\n"
    "@attribute site string\n@attribute species {setosa, null}\n@data\n"
    "1.5,1200,NA,setosa\n4.125, 980, 'Café', null\n",
    "r.csv": pd.DataFrame(ROWS[1:], ["first", "second"], ROWS[0]).to_csv(quoting=2),
    "thousands.csv": CLEAN.replace("1200", '"1,200"'),
    "windows.csv": "\ufeff" + CLEAN.replace("\n", ",\r\n,,,,\r\n\r\n"),
    "spaces.csv": CLEAN.replace(",", " , ").replace("petal_l", "Petal  L").replace("spe", "SPE"),
    "title.csv": "Species,,,\nExported, 2024\n\n" + CLEAN,
    "joined.csv": CLEAN.replace("4.125", ",".join(ROWS[0]) + "\n4.125"),
    "index.csv": pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_csv(),
}


def read(tmp_path, content, name="a.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(tmp_path / name, **options)


def book(tmp_path, **sheets):
    file = Workbook()
    for name, rows in sheets.items():
        sheet = file.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def assert_clean(X, y):
    expected = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    pd.testing.assert_frame_equal(X.join(y), expected)


@pytest.mark.parametrize("target", [" Species", None])
@pytest.mark.parametrize("name", FORMS)
def test_forms_of_one_table_read_alike(tmp_path, name, target):
    assert_clean(*read(tmp_path, FORMS[name], name, target=target))


@pytest.mark.parametrize("title", ["Ann, class b\nMonday, late\n", "Ann;class b\n\n"])
def test_a_title_may_hold_separators(tmp_path, title):
    X, y = read(tmp_path, title + "a;b;y\n1,5;1;p\n2,5;2;q")
    assert X["a"].tolist() == [1.5, 2.5] and y.tolist() == ["p", "q"]


def test_the_target_may_be_any_column_and_the_encoding_another(tmp_path):
    X, y = read(tmp_path, CLEAN.encode("cp1252"), target="Petal Length", encoding="cp1252")
    assert y.tolist() == [1.5, 4.125] and X["site"].tolist() == ["NA", "Café"]


def test_the_one_sheet_with_the_table_is_found_and_several_are_refused(tmp_path):
    titled = [["Flowers"], [], *([None, *row] for row in ROWS)]
    assert_clean(*read_table(book(tmp_path, notes=[["Read me"]], data=titled)))
    path = book(tmp_path, other=[["a", "b"], [1.234, 2]], data=ROWS)
    assert_clean(*read_table(path, target="species"))
    assert read_table(path, sheet="Other")[0]["a"].tolist() == [1.234]
    with pytest.raises(ValueError, match=r"'other', 'data'.*sheet="):
        read_table(path)


def test_rows_without_a_value_are_counted(tmp_path):
    with pytest.warns(UserWarning, match=r"left out 4 row.*2 in 'species'.*row 4"):
        assert_clean(*read(tmp_path, CLEAN + "NA,1,a,b\n1,?,a,b\n1,2,a,\n1,2,a\n"))


@pytest.mark.parametrize(
    ("content", "message", "shape"),
    [
        ("a,notes,y\n1,,p\n2,,q", "empty column.*notes", (2, 1)),
        ("y,a,b\np,1,2\nq,3,4\nTotal,4,6", "totals, row 4", (2, 2)),
        ("doors,y\n2,p\n4,q\nmore,p", "row 4 has 'more'.*stays text", (3, 1)),
        ("a,y\n+,p\n-,q\n0,p", "row 2 has '.'.*stays text", (3, 1)),
        ("a,y\n1,Iris\n2,iris", "count as two labels", (2, 1)),
    ],
)
def test_doubts_are_reported(tmp_path, content, message, shape):
    with pytest.warns(UserWarning, match=message):
        assert read(tmp_path, content, target="y")[0].shape == shape


@pytest.mark.parametrize("content", ['a,y\n"1,234",p', "a;y\n1.234;p", "a;y\n1,234;p\n980;q"])
def test_a_mark_that_nothing_settles_is_asked_for(tmp_path, content):
    with pytest.raises(ValueError, match="row 2 has '1.234'.*decimal="):
        read(tmp_path, content)
    assert {read(tmp_path, content, decimal=mark)[0]["a"][0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("\n", {}, "empty"),
        ("a,b\n", {}, "empty below"),
        ("a\n1\n", {}, "one column"),
        (CLEAN.encode("cp1252"), {}, "not UTF-8.*encoding="),
        (CLEAN, {"encoding": "klingon"}, "unknown"),
        (CLEAN, {"target": "kind"}, "no column 'kind'.*'species'"),
        (CLEAN, {"name": "a.xlsx"}, "not a workbook"),
        ("1,2,p\n3,4,q", {}, "no header"),
        ("x,p\nz,q\nz,p", {}, "row of column names"),
        ("a,A,y\n1,2,p", {}, "two columns are named 'a'"),
        ("a,,y\n1,2,p", {}, "column 2 has no name"),
        (CLEAN + "1,5,900,x,y", {}, "row 4 has 5 cells"),
        ("a,y\n1,p\n2,p\n3,p\n4,p\n5o,p", {}, "row 6 has '5o'"),
        ("a,y\n$1,p\n€2,q", {}, "row 3 has .€2.*without a unit"),
        ("a,y\n50%,p\n0.5,q", {}, "without a unit"),
        ("a,b,y\n1,,p\n,2,q", {}, "every row lacks"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_table_names_its_cause(tmp_path, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, **options)


def test_too_much_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="2,000,000 rows"):
        read(tmp_path, gzip.compress(b"a,b\n" + b"1,2\n" * 2_000_001, 1), "a.csv.gz")
    with pytest.raises(ValueError, match="spans over"):
        read_table(book(tmp_path, data=[*ROWS, *[[]] * 4000, {"XFD": 1}]))
    monkeypatch.setattr(files, "MOST_BYTES", 1000)
    with pytest.raises(ValueError, match="holds over"):
        read(tmp_path, gzip.compress(CLEAN.encode() * 99), "a.csv.gz")
    monkeypatch.setattr(files, "MOST_BYTES", 10_000)
    with pytest.raises(ValueError, match="unpacks to over"):
        read_table(book(tmp_path, data=ROWS))


def values(X, y):
    """The rows as lists, with None for NaN."""
    table = X.join(y)
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


VOYAGE = (
    "Id,Saved,Full Name,Age,Ticket No,Cabin,Port\n"
    '1,0,"Ash, Mr. Tom",22,101,,S\n2,1,"Oak, Mrs. Ada ""Bee""",38,102,C85,C\n'
    '3,1,"Elm, Miss. Eve",,103,,\n4,,"Fir, Mr. Al",35,104,C12,S\n5,0,"Yew, Mr. Bo",?,PC 9,,Q\n'
)


@pytest.mark.parametrize(
    ("target", "leave_out"),
    [("Saved", ["ID", "Full Name", "ticket_no"]), (1, (0, 2, -3)), (-6, iter(["id", 2, 4]))],
)
def test_gaps_are_kept_and_only_a_row_without_a_label_goes(tmp_path, target, leave_out):
    with pytest.warns(UserWarning, match=r"left out 1 row.*\(1 in 'saved'\).*row 5.$"):
        X, y = read(tmp_path, VOYAGE, target=target, missing="keep", leave_out=leave_out)
    assert list(X) == ["age", "cabin", "port"] and y.dtype == "int64" and X["age"].dtype == float
    assert values(X, y) == [
        [22, None, "S", 0],
        [38, "C85", "C", 1],
        [None, None, None, 1],
        [None, None, "Q", 0],
    ]


def test_a_column_that_is_left_out_costs_no_row(tmp_path):
    with pytest.warns(UserWarning, match='left out 4 row.*missing="keep"'):
        assert len(read(tmp_path, VOYAGE, target="saved")[1]) == 1
    X, y = read(tmp_path, "a,y,notes\n1,p,\n2,q,late", leave_out="Notes")
    assert values(X, y) == [[1, "p"], [2, "q"]]


def test_na_is_no_class_and_no_category_unless_it_is_a_code(tmp_path):
    content = "job,region,sex\nclerk,EU,male\n?,NA,female\nNone,EU,NA\nNA,AS,male\n"
    with pytest.warns(UserWarning, match="row 4 has 'NA' under 'sex', which counts as no value"):
        assert read(tmp_path, content)[0]["job"].tolist() == ["clerk", "?", "NA"]
    with pytest.warns(UserWarning, match=r"row 3 has '\?' under 'job'"):
        rows = values(*read(tmp_path, content, missing="keep"))
    assert rows == [["clerk", "EU", "male"], [None, "NA", "female"], [None, "AS", "male"]]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("5.1,3,oak\n4.9,2,oak\n6.3,3,elm\n\n", [5.1, 3, "oak"]),
        ("39, Clerk, 7, low\n50, Cook, 9, low\n38, Clerk, 2, high", [39, "Clerk", 7, "low"]),
        ("p,x,s\ne,x,y\np,b,s", ["p", "x", "s"]),
        (" 0.06  18.0   2\n 0.27   0.0  17\n10.50   0.0   7", [0.06, 18, 2]),
        ('18.0   8   30.5\t"fast car"\n15.0   8   3.\t"van"\n9.5   6   2.5\t"a b c"', None),
        ("1.5\t2\t1\n2.5\t\t3\t1\n3.5\t4\t2", [1.5, 2, 1]),
        ("AB_1  0.4  cp\nCD_2  0.7  cp\nEF_3  0.5  im", ["AB_1", 0.4, "cp"]),
        ("My trees\n5,1;3;oak\n4,9;2;oak\n6,3;3;elm", [5.1, 3, "oak"]),
    ],
    ids=["commas", "typed", "words", "aligned", "quoted", "double tab", "named rows", "title"],
)
def test_a_first_row_that_is_plainly_data_is_data(tmp_path, content, first):
    X, y = read(tmp_path, content)
    assert len(y) == 3 and list(X)[:2] == ["column_0", "column_1"]
    assert values(X, y)[0] == (first or [18, 8, 30.5, "fast car"])


def test_a_first_row_of_data_may_end_in_a_gap(tmp_path):
    X, y = read(tmp_path, "oak,1.5,\nelm,2.5,3\noak,3.5,4", target=0, missing="keep")
    assert values(X, y)[0] == [1.5, None, "oak"]


@pytest.mark.parametrize(
    "content",
    ["land,2019,2020\nPeru,1.5,2.5\nChad,3.5,1", "0,1,2\n5,3,0\n2,7,1", "a,spam\nb,spam\nc,ham"],
)
def test_a_first_row_that_could_be_either_is_asked_about(tmp_path, content):
    with pytest.raises(ValueError, match="row 1.*header=True.*header=False"):
        read(tmp_path, content)
    assert [len(read(tmp_path, content, header=header)[1]) for header in (True, False)] == [2, 3]
    assert len(read(tmp_path, content, target=content.split("\n")[0].split(",")[-1])[1]) == 2


@pytest.mark.parametrize(
    "content",
    [
        "links,caps,spam\n3,20,spam\n0,1,ham\n",
        "Survey results, spring 2024\nlen,size,kind\n1,2,x\n3,4,y\n",
        "# made at home, by hand, v2\ncolour,size,y\nred,big,x\nblue,small,z\n",
        "Report, 2024, draft\n\nlen,size,kind\n1,2,x\n3,4,y\n",
        "#,name,kind\n1,Ann,p\n2,Bo,q\n",
        "a   b   y\n1.5 2   p\n2.5 3   q\n",
        'When,"How was it?\n(be honest)",Again\n2024/01/02 9:15,"Fine, thanks\n\nBye",Yes\n'
        "2024/01/03 9:20,Dull,No\n",
    ],
    ids=["name as value", "title", "comment", "wide title", "number sign", "aligned", "form"],
)
def test_the_header_is_found(tmp_path, content):
    X, y = read(tmp_path, content)
    assert X.shape == (2, 2) and y.name in ("spam", "kind", "y", "again")


def test_the_result_can_be_edited(tmp_path):
    X, y = read(tmp_path, CLEAN, target="mass", leave_out=None)
    X.iloc[0, 0], y[0] = 2.5, 7
    assert values(X, y)[0] == [2.5, "NA", "setosa", 7]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["4.250", "9.125"], [4.25, 9.125]),
        (["1,250", "980"], [1250, 980]),
        (["1,250", "0,5"], [1.25, 0.5]),
        (["1.250", "2.310,5"], [1250, 2310.5]),
        (["(2.5)", "−1 200"], [-2.5, -1200]),
    ],
)
@pytest.mark.parametrize("neighbour", ["2,7", "2.7"])
def test_a_column_is_judged_by_its_own_cells(tmp_path, cells, numbers, neighbour):
    content = "tags,mass,k\n" + "".join(f'"{neighbour}","{cell}",a\n' for cell in cells)
    assert read(tmp_path, content)[0]["mass"].tolist() == numbers


def test_one_odd_cell_makes_no_thousands(tmp_path):
    with pytest.raises(ValueError, match="decimal="):
        read(tmp_path, "len,w,k\n" + "3,1.234,a\n5,3.125,b\n" * 20 + '4,"4,5",b')


def column(cells):
    return "a,y\n" + "".join(f"{cell},{'pq'[k % 2]}\n" for k, cell in enumerate(cells))


@pytest.mark.parametrize("gap", ["..", "***", ":", "…", "_", "n.a.", "#DIV/0!"])
def test_among_numbers_a_cell_without_letter_or_digit_is_a_gap(tmp_path, gap):
    X, _ = read(tmp_path, column([1.5, gap, gap, 4, gap]), missing="keep")
    assert X["a"].fillna(-1).tolist() == [1.5, -1, -1, 4, -1]


def test_a_word_among_many_numbers_is_asked_about_however_often_it_comes(tmp_path):
    content = column([*range(20), *["N.D."] * 30, "-200.0"])
    with pytest.raises(ValueError, match=r"no_value=\['N.D.'\]"):
        read(tmp_path, content)
    X, _ = read(tmp_path, content, missing="keep", no_value=[-200, "n.d."])
    assert X["a"].dropna().tolist() == list(range(20)) and len(X) == 51


@pytest.mark.parametrize("code", [-200, -1, 999])
def test_a_code_in_the_label_is_asked_about(tmp_path, code):
    content = "a,age\n" + "".join(f"{k / 2},{code if k % 9 == 0 else 20 + k}\n" for k in range(36))
    with pytest.raises(ValueError, match=rf"{code} in 4 rows.*no_value=\[{code}\].*real="):
        read(tmp_path, content)
    with pytest.warns(UserWarning, match="left out 4 row"):
        assert read(tmp_path, content, no_value=code)[1].between(20, 56).sum() == 32
    with pytest.raises(ValueError, match="far from the rest"):
        read(tmp_path, content, no_value=["n.d."])
    assert (read(tmp_path, content, real=[code])[1] == code).sum() == 4


SHOPS = "shop,staff,sales\n" + "".join(f"shop {k},{k % 5},{k * k}\n" for k in range(12))


@pytest.mark.parametrize(
    "ending",
    [
        "Total,21,506\nSource: an office,,\n",
        "Average,1.75,42.2\n",
        "Summe,21,506\nMittelwert,1.75,42.17\n",
        ",1.75,42.17\n",
        "Source: an office\n",
    ],
)
@pytest.mark.parametrize("target", ["sales", "shop"])
def test_closing_totals_and_notes_are_no_examples(tmp_path, ending, target):
    with pytest.warns(UserWarning, match="totals, row 14"):
        assert len(read(tmp_path, SHOPS + ending, target=target, missing="keep")[1]) == 12


def test_a_last_row_that_only_seems_a_total_stays(tmp_path):
    assert len(read(tmp_path, SHOPS + "shop 12,2,506\n")[1]) == 13
    assert len(read(tmp_path, "grade,y\nAverage,1\nGood,2\nAverage,3")[1]) == 3
    assert len(read(tmp_path, SHOPS + "Total,1,2\nShell,3,4\nEsso,5,6")[1]) == 15
    corners = "a,b,y\n" + "-1,1,p\n1,-1,q\n" * 6
    assert len(read(tmp_path, corners + "0,0,p")[1]) == 13


def test_dollars_have_thousands_and_a_parquets_index_is_no_label(tmp_path):
    with pytest.warns(UserWarning, match="without its"):
        assert read(tmp_path, 'a,y\n"$18,557",p\n"$9,100",q')[0]["a"].tolist() == [18557, 9100]
    table = pd.DataFrame({"day": ["mo", "tu"], "raw": [b"\xff", b"ok"], "y": [1, 2]})
    X, y = read(tmp_path, table.set_index("day").to_parquet(), "a.parquet")
    assert (list(X), y.name, X["raw"][1]) == (["day", "raw"], "y", "ok")


def test_a_workbooks_line_breaks_and_far_formats(tmp_path):
    file = Workbook()
    for row in [["note", "y"], ["great_x000D_\nsoup", 1], ["fine", 2]]:
        file.active.append(row)
    file.active["XFD900000"].number_format = "0.00"
    file.save(tmp_path / "a.xlsx")
    assert values(*read_table(tmp_path / "a.xlsx")) == [["great\nsoup", 1], ["fine", 2]]


def test_the_columns_left_out_can_be_had_row_for_row(tmp_path):
    with pytest.warns(UserWarning, match="left out 1 row"):
        X, y, aside = read(
            tmp_path, ",who,a,y\nr,7x,1,p\ns,8,2,\nt,9,3,q", leave_out=1, return_left_out=True
        )
    assert aside.to_numpy().tolist() == [["r", "7x"], ["t", "9"]] and X["a"].tolist() == [1, 3]


def test_a_key_that_the_first_record_lacks_does_not_become_the_label(tmp_path):
    content = '{"b": 1, "y": "p"}\n{"a": 5, "b": 2, "y": "q"}'
    assert read(tmp_path, content, "a.jsonl", missing="keep")[1].name == "y"


def test_a_long_file_reads_alike_before_and_after_an_irregular_row(tmp_path):
    rows = [f'{n / 7},"{"a, b " * 40}",{n % 2}\n\n' for n in range(12_000)]
    rows[11_000] = "1.5\n" + rows[11_000]
    with pytest.warns(UserWarning, match="left out 1 row.*row 22003"):
        X, y = read(tmp_path, "Title\nx,note,y\n" + "".join(rows))
    assert X["x"].tolist() == [n / 7 for n in range(12_000)] and X["note"].nunique() == 1
    with pytest.raises(ValueError, match="row 24004 has 4 cells"):
        read(tmp_path, "Title\nx,note,y\n" + "".join(rows) + "1,2,3,4")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN, {"leave_out": ["colour"]}, "no column 'colour'.*leave_out.*'mass'"),
        (CLEAN, {"leave_out": [-5]}, "no column -5.*from 0 to 3"),
        (CLEAN, {"target": 4}, "from 0 to 3"),
        (CLEAN, {"target": "mass", "leave_out": [1]}, "out of leave_out"),
        (CLEAN, {"leave_out": [0, 1, 2]}, "no column but 'species'"),
        (CLEAN, {"target": True}, "no column True"),
        (CLEAN, {"header": 0}, "True, False or None"),
        (CLEAN, {"missing": "fill"}, "drop, keep"),
        ("1.5,oak\n2.5,oak", {"target": "oak"}, "no column 'oak'.*'column_1'"),
        ("about 4.5,33,oak\n4.1,20,oak\n5.2,21,elm", {}, "header=False"),
        ("a,y\n1,5,p\n2,5,p", {}, "row 2 has 3 cells"),
        ("1.5  2  3\n2.5     4\n3.5  1  5", {}, r"row 2 has 2 cells.*\?"),
        ('a,y\n"Big" Joe,p\nAl,q', {}, "stray quote is in line 2"),
        ("a,y\n1,p\n2,p\n3,p\n4,p\ninf,p", {}, r"'inf'.*leave_out=\['a'\]"),
        ("y,a,,\np,1,,\nq,2,x,y", {}, r"leave_out=\[2, 3\]"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refusal_names_the_setting(tmp_path, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, **options)


def test_a_sign_that_the_whole_column_has_is_dropped_and_reported(tmp_path):
    content = "rent;rise;dear;owed\n1.646,26 €;2,4%;$;-$5\n;-1%;$$;$7\n980 €;0 %;$;$0\n"
    with pytest.warns(UserWarning, match="(?s)'owed'.*'rent' as plain.*€.*'rise'.*%"):
        X, y = read(tmp_path, content, missing="keep")
    assert X["rent"].dropna().tolist() == [1646.26, 980] and X["rise"].tolist() == [2.4, -1, 0]
    assert X["dear"].tolist() == ["$", "$$", "$"] and y.tolist() == [-5, 7, 0]


def test_ipython_shows_the_message_without_a_traceback(tmp_path):
    with pytest.raises(ValueError) as caught:
        read(tmp_path, "a,b\n")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error._render_traceback_() == [f"ValueError: {error}"]


@pytest.mark.parametrize(("meaning", "value"), [("decimals", 3.93), ("thousands", 3930)])
def test_the_question_about_a_mark_says_which_answer_means_what(tmp_path, meaning, value):
    (path := tmp_path / "a.csv").write_text('area,k\n"3,930",a\n"1,200",b\n')
    with pytest.raises(ValueError) as asked:
        read_table(path)
    answer = str(asked.value).partition(f'" for {meaning}')[0][-1]
    assert read_table(path, decimal=answer)[0]["area"][0] == value
