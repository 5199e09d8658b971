import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

from nnkit.datasets import fair_tests

N = 240
rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(N, 3)), columns=list("abc"))
coin, who = rng.integers(2, size=N), rng.permutation(N) // 6
OWN = rng.normal(size=40)[who]  # what each of 40 patients has in all six rows
DAYS = pd.date_range("2021-01-01", periods=N)


def apart(folds, keys):
    return all(not set(keys[train]) & set(keys[test]) for train, test in folds)


def held(folds):
    return sorted(np.concatenate([test for _, test in folds]))


def test_a_table_without_structure_gets_plain_stratified_folds():
    (folds,) = fair_tests(X.assign(shop=[f"s{k}" for k in who]), coin, "class").values()
    plain = StratifiedKFold(5, shuffle=True, random_state=0).split(X, coin)
    assert [list(test) for _, test in folds] == [list(test) for _, test in plain]


def test_copies_share_a_fold_and_none_is_lost():
    rows = np.tile(np.arange(80), 3)
    tests = fair_tests(X.round(1).iloc[rows], coin[rows], "class")
    assert list(tests) == ["new rows"] and apart(tests["new rows"], rows)
    assert held(tests["new rows"]) == list(range(N))


def test_texts_are_copies_if_their_words_are_the_same():
    texts = [f"Soup number{k}, wasn't hot" for k in range(40)]
    copies = [text.lower().replace(",", "").replace("'", "’") for text in texts]
    folds = fair_tests(texts + copies, np.tile(coin[:40], 2), "class")["new texts"]
    assert apart(folds, np.arange(80) % 40) and held(folds) == list(range(80))


@pytest.mark.parametrize(("values", "last"), [(2, "known inputs"), (4, "new rows")])
def test_rows_alike_by_chance_are_also_tested_as_known(values, last):
    tests = fair_tests(pd.DataFrame(rng.integers(values, size=(N, 2))), coin, "class")
    assert [next(iter(tests)), list(tests)[-1]] == ["known inputs", last]


@pytest.mark.parametrize(
    "written", [who + 1000, who.astype(str), np.char.add("p", who.astype(str))]
)
@pytest.mark.parametrize("used", [True, False])
@pytest.mark.parametrize("alike_in", ["label", "inputs"])
def test_a_column_that_gathers_like_rows_is_held_out_whole(written, used, alike_in):
    inputs, y = (X, OWN > 0) if alike_in == "label" else (X.add(3 * OWN, axis=0), coin)
    herd = pd.DataFrame({"herd": written})
    tests = fair_tests(inputs.join(herd) if used else inputs, y, "class", None if used else herd)
    assert list(tests) == ["a known herd", "a new herd"]
    assert apart(tests["a new herd"], who) and not apart(tests["a known herd"], who)


@pytest.mark.parametrize(
    "column", [who + 18, np.array(list("pqrs"))[who // 10]], ids=["age", "kind"]
)
def test_a_measurement_or_a_few_kinds_that_decide_the_label_are_no_groups(column):
    assert list(fair_tests(X.assign(z=column), who + X["a"], "quantity")) == ["new rows"]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d-%m-%Y %H.%M", "%b %d, %Y"]
)
def test_dated_rows_are_tested_on_later_dates_in_any_order_and_spelling(form):
    order = rng.permutation(N)
    tests = fair_tests(X, X["a"], "quantity", pd.DataFrame({"when": DAYS[order].strftime(form)}))
    ((train, test),) = tests["a later when"]
    assert list(tests)[-1] == "a later when" and sorted(order[test]) == list(range(168, N))
    assert len(train) == 168


@pytest.mark.parametrize("form", ["%b-%y", "%m/%Y", "%YM%m", "%Y %b", "%Y年%m月", "%A, %B %d, %Y"])
def test_months_in_any_spelling_and_a_date_of_birth_beside_them(form):
    months = pd.date_range("2003-01-01", periods=N, freq="MS").strftime(form)
    others = pd.DataFrame({"born": DAYS[rng.permutation(N)].astype(str), "when": months})
    ((_, test),) = fair_tests(X, coin, "class", others)["a later when"]
    assert list(test) == list(range(168, N))


@pytest.mark.parametrize("form", ["2013-{}", "15-62-{}00", "May {}"])
def test_what_only_looks_like_a_date_is_none(form):
    others = pd.DataFrame({"code": [form.format(14 + k % 9) for k in range(N)]})
    assert list(fair_tests(X, coin, "class", others)) == ["new rows"]


def test_a_few_named_subjects_are_groups_and_outrank_a_weaker_id():
    others = pd.DataFrame({"visit_id": np.arange(N) % 6, "patientid": who // 5})
    y = rng.normal(size=8)[who // 5]
    inputs = X.add(others["visit_id"] / 2, axis=0)
    assert list(fair_tests(inputs, y, "quantity", others))[-1] == "a new patientid"


def test_dates_that_could_be_either_go_by_the_rows_order_or_are_asked_about():
    days = pd.DataFrame({"on": [f"{d:02}/{m:02}/2021" for m in range(1, 13) for d in range(1, 11)]})
    ((_, test),) = fair_tests(X[:120], coin[:120], "class", days)["a later on"]
    assert list(test) == list(range(84, 120))
    with pytest.raises(ValueError, match="day first or month first"):
        fair_tests(X[:120], coin[:120], "class", days.sample(frac=1, random_state=0))


def test_countries_by_year_are_tested_on_both_at_once():
    country, year = np.divmod(np.arange(N), 12)
    inputs = X.assign(country=[f"c{k}" for k in country], year=2000 + year)
    tests = fair_tests(inputs, rng.normal(size=20)[country], "quantity")
    name, folds = tests.popitem()
    assert name == "a later year, new country" and apart(folds, country)
    assert all(year[train].max() < year[test].min() for train, test in folds)


def test_a_copy_under_a_later_date_is_not_trained_on():
    rows = np.r_[0:200, 0:40]
    folds = fair_tests(X.iloc[rows], coin[rows], "class", pd.DataFrame({"d": DAYS}))["a later d"]
    assert apart(folds, rows)


def test_one_setting_overrules_the_guess():
    others = pd.DataFrame({"subject": who, "home_town": who % 4, "n": np.arange(N)})

    def last(test_on):
        return list(fair_tests(X, OWN, "quantity", others, test_on))[-1]

    assert [last(None), last("rows")] == ["a new subject", "new rows"]
    assert last("Home Town") == last("a new home_town") == "a new home_town"
    assert last(["later n", "new subject"]) == "a later n, new subject"
    with pytest.raises(ValueError, match="'new firm' names no column.*'subject'"):
        last("new firm")


def test_a_test_with_nothing_to_learn_from_is_refused_and_not_dropped():
    with pytest.raises(ValueError, match="a later d leaves too little.*test_on"):
        fair_tests(X, np.arange(N) > 200, "class", pd.DataFrame({"d": DAYS}))


def test_chance_makes_no_group_of_an_id():
    for seed in range(10):
        others = pd.DataFrame({"shop_id": np.random.default_rng(seed).integers(30, size=N)})
        assert list(fair_tests(X, coin, "class", others)) == ["new rows"]
