import numpy as np
import pandas as pd
import pytest

from nnkit.datasets import flag_codes, label_kind, plan

N = 200
rng = np.random.default_rng(0)
COLUMNS = {
    "row": (np.arange(N), "left out", "id"),
    "shuffled row": (rng.permutation(N) + 1, "left out", "id"),
    "account": (rng.integers(15_000_000, 16_000_000, N), "left out", "id"),
    "name": ([f"Guest {i}" for i in range(N)], "left out", "once or twice"),
    "day": ([f"2021-03-0{1 + i % 5}" for i in range(N)], "left out", "dates"),
    "year": (np.full(N, 1999), "left out", "never varies"),
    "income": (rng.lognormal(11, 0.5, N).astype(int), "number", ""),
    "sorted length": (np.sort(rng.normal(size=N)), "number", ""),
    "age": (np.r_[[np.nan] * 30, rng.integers(18, 80, N - 30)], "number", "30 gaps get the median"),
    "village": (
        [f"v{i % 40 if i < 160 else i}" for i in range(N)],
        "category",
        "40 rare values of 80",
    ),
    "pool": (np.resize(["yes", None], N), "category", "100 gaps get a category"),
    "ticked": (np.resize([1, np.nan], N), "category", "100 gaps get a category"),
    "stamp": ([f"2014120{1 + i % 5}T000000" for i in range(N)], "left out", "dates"),
    "area": ([f"{900 + 7 * i} sq ft" for i in range(N)], "left out", "unit, such as '900 sq ft'"),
    "vintage": (np.arange(N) + 1820, "left out", "name it in keep"),
    "slipped": (np.r_[rng.normal(150, 30, N - 1), 151_000], "number", "such as 151000, in 1 row"),
    "answer": (np.resize([1, 2, 3, 4, 5, 99, 1, 2], N), "number", "99 stands apart in 25 rows"),
    "price": (np.r_[rng.normal(3e5, 5e4, N - 2), -999, -999], "number", "-999 stands apart in 2"),
    "balance": (np.r_[rng.normal(0, 900, N - 1), -999], "number", ""),
    "dashed": (
        [f"{1000 + 7 * i}-{chr(65 + i % 26)}{chr(65 + i // 26)}" for i in range(N)],
        "left out",
        "ids",
    ),
    "patient_id": (1000 + np.arange(N) // 5, "category", ""),
    "month": ([f"Jan {1 + i % 28}, 2021" for i in range(N)], "left out", "dates"),
    "seldom": (np.r_[np.zeros(N - 5), 1:6], "number", ""),
}
TABLE = pd.DataFrame({name: values for name, (values, *_) in COLUMNS.items()})


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_is_judged_by_what_is_in_it(name):
    (use, note), (_, right_use, words) = plan(TABLE).loc[name], COLUMNS[name]
    assert use == right_use and words in note and bool(note) == bool(words)


def test_a_first_column_of_different_numbers_is_queried_and_codes_are_categories():
    table = pd.DataFrame({"n": rng.permutation(N) ** 3, "post_code": 10_000 + np.arange(N) % 9})
    assert plan(table).values.tolist()[1] == ["number", ""] and "an id" in plan(table)["note"]["n"]
    assert plan(table, "n", ["Post Code"]).values.tolist() == [["number", ""], ["category", ""]]


def test_odd_labels_are_noted_too():
    use, note = plan(TABLE[["income"]], y=TABLE["price"]).loc["price"]
    assert use == "label" and "-999 stands apart" in note
    assert plan(TABLE[["income"]], y=TABLE["name"]).loc["name"].tolist() == ["label", ""]


def test_a_copy_of_the_label_is_left_out():
    table = TABLE[["income", "balance"]]
    use, note = plan(table, y=TABLE["income"].rename("pay")).loc["income"]
    assert use == "left out" and "equals the label" in note
    assert plan(table, "income", y=TABLE["income"].rename("pay"))["use"]["income"] == "number"


def test_a_code_becomes_a_gap_and_a_column_and_nothing_else_does():
    ages = np.where(np.arange(N) % 20, rng.integers(18, 80, N), -1)
    table = TABLE[["income", "balance", "seldom", "age"]].assign(years=ages, change=ages % 7 - 1)
    flagged = flag_codes(table)
    assert list(flagged) == [*table, "years = -1"] and flagged["years"].min() >= 18
    restored = flagged["years"].mask(flagged["years = -1"] == 1, -1)
    assert restored.tolist() == ages.tolist() and flagged["balance"].equals(table["balance"])


def test_keep_overrules_and_takes_names_as_typed():
    assert plan(TABLE, ["Shuffled Row", "day"])["use"].iloc[[1, 4]].tolist() == [
        "number",
        "category",
    ]
    with pytest.raises(ValueError, match="keep names 'rwo'"):
        plan(TABLE, ["rwo"])
    with pytest.raises(ValueError, match="No column is left.*keep"):
        plan(TABLE[["row", "name"]])


@pytest.mark.parametrize(
    ("values", "told", "kind"),
    [
        (range(1, 11), None, "class"),
        (range(1, 11), "quantity", "quantity"),
        (range(2, 21), None, "quantity"),
        ([1, 1.5, 2, 2.5], None, "quantity"),
        ([1, 1.5, 2, 2.5], "class", "class"),
        (range(60), None, "quantity"),
        (["yes", "no"], None, "class"),
    ],
)
def test_the_kind_of_a_label(values, told, kind):
    assert label_kind(np.resize(list(values), 240), told) == kind


@pytest.mark.parametrize(
    ("y", "told", "message"),
    [
        (TABLE["name"], None, "no classes. Set target"),
        (TABLE["day"], None, "no classes. Set target"),
        (TABLE["year"], None, "the same in every row"),
        (TABLE["village"], "quantity", "holds words"),
        (["a"] * 99 + ["b"], None, "in all but 1 .* set target"),
        ([0, 1] * 4, None, "only 8 rows"),
    ],
)
def test_a_label_that_cannot_be_learnt_names_the_setting(y, told, message):
    with pytest.raises(ValueError, match=message):
        label_kind(y, told)
