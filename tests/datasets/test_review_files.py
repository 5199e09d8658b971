import gzip

import pandas as pd
import pytest

from nnkit.datasets import load_reviews, read_reviews

CLEAN = '{"stars": 5, "text": "Café au top"}\n{"stars": 1, "text": "NA"}\n'


def read(tmp_path, content, name="reviews.jsonl", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    reviews = read_reviews(path, **options)
    return reviews.texts, reviews.labels.tolist()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN, "a.json"),
        (gzip.compress(CLEAN.encode()), "a.JSONL.GZ"),
        ("\ufeff\r\n" + CLEAN.replace("\n", "\r\n  \r\n"), "a.jsonl"),
        (CLEAN.replace("stars", " Rating ").replace("text", "Review Text"), "a.jsonl"),
        (CLEAN.replace("5", "5.0").replace("1", '"1"'), "a.jsonl"),
    ],
    ids=["json", "gzip", "windows", "names", "numbers"],
)
def test_forms_of_one_file_read_alike(tmp_path, content, name):
    assert read(tmp_path, content, name) == (["Café au top", "NA"], [5, 1])


def test_the_downloads_labels_and_escapes_are_undone(tmp_path):
    table = pd.DataFrame({"label": [0, 4], "text": [r"Cold.\nThe \"soup\"", r"Caf\u00e9 \o/"]})
    expected = (['Cold.\nThe "soup"', r"Café \o/"], [1, 5])
    for name in "a.parquet", "a.parquet.gzip":
        assert read(tmp_path, table.to_parquet(), name) == expected


def test_other_labels_and_backslashes_are_left_alone(tmp_path):
    table = pd.DataFrame({"label": [0, 1], "text": [r"yes\no", "b"]})
    assert read(tmp_path, table.to_parquet(), "a.parquet") == ([r"yes\no", "b"], [0, 1])


def test_it_stops_at_the_limit_once_it_has_all_five_ratings(tmp_path):
    lines = "".join(f'{{"stars": {k % 5 + 1}, "text": "x"}}\n' for k in range(5000))
    assert read(tmp_path, lines + "never parsed", limit=6)[1] == [1, 2, 3, 4, 5, 1]


def test_incomplete_rows_are_reported(tmp_path):
    with pytest.warns(UserWarning, match=r"left out 2 row.*row 3"):
        assert read(tmp_path, CLEAN + '{"stars": null, "text": "x"}\n{"stars": 2}')[1] == [5, 1]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("\n", "a.jsonl", "empty"),
        (CLEAN + '{"stars": 3, "te', "a.jsonl", "line 3 is not a JSON object"),
        ("[" * 100_000, "a.jsonl", "line 1 is not a JSON object"),
        ("x" * 1_000_001, "a.jsonl", "over 1,000,000 characters"),
        ('{"score": 1, "by": "A", "body": "x"}', "a.jsonl", "'score', 'by', 'body'"),
        (CLEAN + '{"stars": "five", "text": "x"}', "a.jsonl", "mix numbers.*'five'"),
        (CLEAN.encode("latin-1"), "a.jsonl", "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "a.jsonl.gz", "file is complete"),
        (CLEAN, "a.parquet", "not a parquet file"),
    ],
    # Not the bytes: gzip's hold the time, and every worker must collect the same names.
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_names_its_cause(tmp_path, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, name)


TEXTS = ['Café, "au" top', "NA", "null"]
CSV = 'id,stars,text\n7,5,"Café, ""au"" top"\n8,1,NA\n9,5,null\n'
FORMS = {
    "header.csv": CSV,
    "header.csv.gz": gzip.compress(CSV.encode()),
    "windows.csv": "\ufeff" + CSV.replace("\n", "\r\n,,\r\n\r\n"),
    "title.csv": "\nMy reviews, 2024\n\n" + CSV.replace("stars,text", " STARS , Review Text"),
    "semicolons.csv": 'Rating;Text\n5,0;"Café, ""au"" top"\n1,0;NA\n5E+00;null\n',
    "joined.csv": CSV.replace("8,", "id,stars,text\n8,"),
    "no_header.csv": '"5","Café, \\""au\\"" top"\n"1","NA"\n"5","null"',
    "label_first.tsv": '5\tCafé, "au" top\n1\tNA\n5\tnull\n',
    "label_last.txt": 'Café, "au" top\t5\nNA\t1\nnull\t5\n',
    "quoted.tsv": 'stars\ttext\n5\t"Café, ""au"" top"\n1\tNA\n5\tnull\n',
}


@pytest.mark.parametrize("name", FORMS)
def test_delimited_forms_read_alike_and_serve_the_lessons(tmp_path, monkeypatch, name):
    assert read(tmp_path, FORMS[name], name) == (TEXTS, [5, 1, 5])
    monkeypatch.setenv("NNKIT_REVIEWS", str(tmp_path / name))
    assert load_reviews().train.texts == TEXTS[:2]


def test_a_workbook(tmp_path):
    pd.DataFrame({"stars": [5, 1, 5], "text": TEXTS}).to_excel(tmp_path / "a.xlsx", startrow=2)
    assert read_reviews(tmp_path / "a.xlsx").texts == TEXTS


def test_a_stray_quote_joins_no_rows_but_a_real_one_spans_lines(tmp_path):
    texts = ['"Best ever', "Fine", 'A pie of 12"']
    assert read(tmp_path, "".join(f"3\t{text}\n" for text in texts), "a.tsv")[0] == texts
    assert read(tmp_path, "".join(f"so so\t{text}\n" for text in texts), "a.tsv")[0] == texts
    for mark in "\t,":
        content = f'stars{mark}text\r\n1{mark}"Two\r\n\r\nlines"\r\n2{mark}One\r\n'
        assert read(tmp_path, content, "a.txt")[0] == ["Two\n\nlines", "One"]


def test_labels_in_a_file_beside_the_texts(tmp_path):
    (tmp_path / "trn-labels.txt").write_text("5\n1\n5\n\n")
    for gap in ("\n", "\r\n\r\n"):
        assert read(tmp_path, gap.join(TEXTS), "trn-reviews.txt") == (TEXTS, [5, 1, 5])
    with pytest.warns(UserWarning, match="left out 1 row.*row 2"):
        assert read(tmp_path, "a\n\nc", "trn-reviews.txt") == (["a", "c"], [5, 5])
    with pytest.raises(ValueError, match="2 texts.*3 labels"):
        read(tmp_path, "a\nb", "trn-reviews.txt", limit=1)


def test_columns_and_encoding_as_arguments(tmp_path):
    expected = (["Café"], ["glad"])
    options = {"text": "My Words", "label": "mood"}
    assert read(tmp_path, '{"mood": "glad", "my_words": "Café"}', **options) == expected
    content = "stars,mood,my words\n5,glad,Café".encode("cp1252")
    assert read(tmp_path, content, "a.csv", encoding="cp1252", **options) == expected
    assert read(tmp_path, "5,glad,Café", "a.csv", text=2, label=1) == expected


def test_words_stay_labels_and_na_among_numbers_is_none(tmp_path):
    assert read(tmp_path, "good\ta b\nNA\tc d\ngood\te f", "a.tsv")[1] == ["good", "NA", "good"]
    with pytest.warns(UserWarning, match="left out 3 row.*row 1"):
        assert read(tmp_path, "NA,a\n4,b\n,c\nn/a,d\n2,e\n1,f", "a.csv", limit=2)[1] == [4, 2]
    with pytest.warns(UserWarning, match="'good' and 'Good.' count as two"):
        read(tmp_path, "label,text\ngood,a\nGood.,b", "a.csv")


def test_a_limit_changes_no_label(tmp_path):
    table = pd.DataFrame({"label": [1, 0, 4], "text": list("abc")})
    assert read(tmp_path, table.to_parquet(), "a.parquet", limit=1) == (["a"], [2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("stars,text\n", "empty"),
        (CSV.encode("cp1252"), "not UTF-8.*encoding="),
        (CSV.replace("é", "e").encode("utf-16-le"), "not UTF-8.*encoding="),
        ("id,stars\n1,5\n2,5", "'id', 'stars'.*text= and label="),
        ("name,words\nAnn,a b\nBo,c d", "'name', 'words'"),
        ("1,2\n3,4", "text= and label= a name or place"),
        ("Good soup\nCold soup", "one column"),
        ("stars,text,Text\n1,a,b", "two columns"),
        ("stars,text\n1,Cold, and late", "row 2 has 3 cells"),
        ("stars,text\n" + "1,a\n" * 6000 + "1,a,b,c,d", "too many cells"),
        ('stars,text\n1,"Cold\n2,Late', "stray quote"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_csv_names_its_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, "a.csv")


@pytest.mark.parametrize(("limit", "message"), [(None, "holds over"), (40, "texts run to over")])
def test_too_much_is_refused(tmp_path, monkeypatch, limit, message):
    for module in "reviews", "_readers.review_files":
        monkeypatch.setattr(f"nnkit.datasets.{module}.MOST_BYTES", 150)
    with pytest.raises(ValueError, match=f"{message}.*limit="):
        read(tmp_path, gzip.compress(CLEAN.encode() * 20), "a.jsonl.gz", limit=limit)


@pytest.mark.parametrize(
    ("content", "name", "columns"),
    [
        (CLEAN, "a.jsonl", ("text", "stars")),
        ("Rating,Review Text\n5,Good\n1,Bad", "a.csv", ("Review Text", "Rating")),
        ("v1,v2\nham,See you soon\nham,Win a prize", "a.csv", ("v2", "v1")),
        ("Good soup\t1\nBad soup\t0", "a.tsv", (0, 1)),
    ],
    ids=["json", "usual", "unknown", "none"],
)
def test_the_columns_taken_are_named(tmp_path, content, name, columns):
    (tmp_path / name).write_text(content, "utf-8")
    reviews = read_reviews(tmp_path / name)
    assert len(reviews) == 2 and reviews.columns == reviews.take([0]).columns == columns


def test_texts_that_spill_into_unnamed_columns(tmp_path):
    content = "v1,v2,,,\n" + "ham,See you,,,\nspam,Win £5,,,\n" * 3 + "ham,Late, sorry,ok,\n" * 2
    with pytest.warns(UserWarning, match="2 row.*spill.*row 8"):
        texts, labels = read(tmp_path, content.encode("cp1252"), "a.csv", encoding="cp1252")
    assert texts[1] == "Win £5" and labels.count("ham") == 5
    with pytest.raises(ValueError, match="row 3.*too many cells"):
        read(tmp_path, "text,label,\nSee you,ham,\nLate, sorry,ham", "a.csv")


def test_a_quoted_text_far_down_a_tsv_is_whole(tmp_path):
    texts = ["Fine"] * 6000 + ["Good soup.\nBad bread.", 'A\t"tab"']
    for columns in ["text", "stars"], ["stars", "text"]:
        content = pd.DataFrame({"text": texts, "stars": 3})[columns].to_csv(sep="\t", index=False)
        assert read(tmp_path, content, "a.tsv")[0] == texts


def test_only_hugging_faces_parquet_is_converted(tmp_path):
    table = pd.DataFrame({"text": [r"C:\new", "b"], "label": [0, 4]})
    for content, name in [
        (table.to_csv(index=False), "a.csv"),
        (table.to_parquet(), "a.parquet"),
        (table[["label", "text"]].to_csv(index=False, header=False), "a.csv"),
    ]:
        assert read(tmp_path, content, name) == ([r"C:\new", "b"], [0, 4])


def test_rows_that_two_stray_quotes_join_are_reported(tmp_path):
    content = 'text,stars\n"Best pizza,5\n' + "Bad bread,1\n" * 20 + 'I had the 12",4\nok,3\n'
    with pytest.warns(UserWarning, match="stray quote may have joined rows into row 2"):
        assert read(tmp_path, content, "a.csv")[1] == [4, 3]
    assert read(tmp_path, 'text,stars\n"Hi,\nwarm, cheap\nBye, all",5', "a.csv")[1] == [5]


def numbered(labels):
    return "text,label\n" + "".join(f"{n},{label}\n" for n, label in enumerate(labels))


@pytest.mark.parametrize("limit", [50, 2500])
@pytest.mark.parametrize("labels", ["a" * 1500 + "b" * 1500, ("a" * 300 + "b" * 300) * 5], ids=len)
def test_a_limit_loses_no_label_of_a_grouped_file(tmp_path, labels, limit):
    labels += "c"
    with pytest.warns(UserWarning, match="grouped by label"):
        first, again = (read(tmp_path, numbered(labels), "a.csv", limit=limit) for _ in range(2))
    texts, found = first
    assert first == again and found == [labels[int(text)] for text in texts]
    assert len(set(texts)) == limit and "c" in found and 0.35 < found.count("b") / limit < 0.65


@pytest.mark.parametrize("labels", ["aabab" * 600, "a" * 3000], ids=["mixed", "one label"])
def test_a_limit_gives_the_first_rows_of_any_other_file(tmp_path, labels):
    assert read(tmp_path, numbered(labels) + "x,\n", "a.csv", limit=2)[0] == ["0", "1"]


def test_a_limit_loses_no_label_that_comes_after_well_mixed_rows(tmp_path):
    with pytest.warns(UserWarning, match="drawn from all over"):
        found = read(tmp_path, numbered("ab" * 8000 + "abc" * 9), "a.csv", limit=100)[1]
    assert len(found) == 100 and set(found) == set("abc")


def test_a_limit_is_not_fooled_by_one_stray_label_among_the_first(tmp_path):
    with pytest.warns(UserWarning, match="grouped by label"):
        found = read(tmp_path, numbered("ab" + "a" * 400 + "b" * 400), "a.csv", limit=200)[1]
    assert 80 < found.count("b") < 120


def test_long_poems_and_half_an_emoji(tmp_path):
    poem = "a line, " * 2 + "and more\n" * 300 + "end"
    content = pd.DataFrame({"text": [poem] * 5, "stars": 3}).to_csv(index=False)
    assert read(tmp_path, content, "a.csv")[0] == [poem] * 5
    assert read(tmp_path, r'{"stars": 1, "text": "cut \ud83d"}')[0] == ["cut ?"]


def test_a_first_review_with_a_label_of_its_own_is_no_header(tmp_path):
    content = "odd\tThe soup was very blue\n" + "good\tFine soup\nbad\tCold soup\n" * 3
    assert read(tmp_path, content + "good\tTea\nbad\tPie", "a.tsv")[1][:2] == ["odd", "good"]


def test_a_sheet_can_be_chosen(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for name in "Old", "New":
            pd.DataFrame({"text": [name], "stars": 3}).to_excel(book, sheet_name=name)
    with pytest.raises(ValueError, match="'Old', 'New'.*sheet="):
        read_reviews(tmp_path / "a.xlsx")
    assert read_reviews(tmp_path / "a.xlsx", sheet="new").texts == ["New"]


def test_a_fault_that_hides_the_later_labels_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="too many cells"):
        read(tmp_path, numbered("a" * 99) + "1,2,3\n4,b", "a.csv", limit=30)


@pytest.mark.parametrize("at", [0, 2])
def test_a_row_that_holds_the_positions_asked_for_is_no_header(tmp_path, at):
    rows = [f"4,{70 + k},post {k}" for k in range(5)]
    rows[at] = f"0,2,post {at}"
    expected = [f"post {k}" for k in range(5)], [0 if k == at else 4 for k in range(5)]
    assert read(tmp_path, "\n".join(rows), "a.csv", text=2, label=0) == expected


@pytest.mark.parametrize(
    ("header", "text", "label"), [(",0,1", 0, 1), ("id,2023,2024", 2023, 2024)]
)
def test_a_header_of_numbers_still_names_its_columns(tmp_path, header, text, label):
    content = f"{header}\n0,Good soup,5\n1,Cold soup,1\n"
    got = read(tmp_path, content, "a.csv", text=text, label=label)
    assert got == (["Good soup", "Cold soup"], [5, 1])


def test_a_last_row_of_totals_is_no_review(tmp_path):
    rows = "text,stars\nGood soup,5\nCold soup,1\n"
    with pytest.warns(UserWarning, match="1 row of totals, row 4"):
        assert read(tmp_path, rows + "Total,6", "a.csv")[1] == [5, 1]
    assert read(tmp_path, rows + "Total,5", "a.csv")[1] == [5, 1, 5]
