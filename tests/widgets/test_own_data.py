import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from sklearn.datasets import load_diabetes, load_digits, load_iris

from nnkit import NetworkRegressor, widgets
from nnkit.datasets import label_kind
from nnkit.plots.colours import NEGATIVE, POSITIVE


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def quick(X, y, **settings):
    panel = widgets.playground(X, y, **{"epochs": 10, "batch_size": "all"} | settings)
    assert panel.error is None
    return panel


def plotted(panel):
    return {panel.settings["across"], panel.settings["up"]}


def sides(panel):
    """The first plotted column's values among the training rows, and among the test rows."""
    return set(panel.train[0][:, 0]), set(panel.test[0][:, 0])


def test_a_sorted_table_with_words_for_labels_is_scaled_and_learnt():
    X, y = load_iris(return_X_y=True, as_frame=True)
    X = (1000 * X).assign(**{"$a^$": ["<b>", "c", "d"] * 50})
    names = np.array(["<i>setosa", "versicolor", "virginica"])[y]
    panel = widgets.playground(X, names, across="petal width (cm)", up="$a^$ = <b>")
    assert panel.error is None and panel.figure.axes[-1].texts[0].get_text() == "<i>setosa"
    assert np.allclose(panel.train[0].std(axis=0), 1) and panel.model.score(*panel.test) > 0.85
    panel.set(learn_from="all")
    assert panel.model.n_features_in_ == 7 and "slice" in panel.caption.value
    exec(panel.code, scope := {"panel": panel})
    assert scope["model"].history_ == panel.model.history_


def test_a_quantity_is_regressed():
    panel = widgets.playground(*load_diabetes(return_X_y=True), learn_from="all", epochs=20)
    assert isinstance(panel.model, NetworkRegressor) and panel.model.score(*panel.test) > 0.3


def test_many_rows_columns_and_classes_with_a_constant_column():
    panel = widgets.playground(*load_digits(return_X_y=True), learn_from="all", epochs=10)
    assert panel.error is None and "1,000 of the 1,797 rows" in panel.caption.value


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.ones((40, 2)), None, "both X and y"),
        (np.ones((40, 2)), [0, 1], "one label for each row"),
        (np.ones((40, 2)), np.ones(40), "same in every row"),
        (np.ones((40, 1)), np.arange(40), "2 to 20,000 columns"),
        (np.full((40, 2), np.nan), np.arange(40), "missing values"),
        (pd.DataFrame({"a": 1, "id": [f"n{i}" for i in range(40)]}), np.arange(40), "names or"),
        (pd.DataFrame(np.eye(40, 2), columns=["a", "a"]), np.arange(40), "same name"),
    ],
)
def test_unusable_data_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        widgets.playground(X, y)


@pytest.mark.parametrize(
    "ids",
    [
        {"row": np.arange(120)},
        {"serial": 700_000 + 37 * np.arange(120)},
        {"patient_id": np.arange(120) // 4},
        {"ticket": [f"T-{i}" for i in range(120)]},
    ],
    ids=lambda ids: next(iter(ids)),
)
def test_an_id_is_neither_plotted_nor_learnt_from(rng, ids):
    X = pd.DataFrame(ids | {"a": rng.normal(size=120), "b": rng.normal(size=120)})
    panel = quick(X, np.arange(120) < 60, learn_from="all")  # sorted, so the id gives it away
    assert plotted(panel) == {"a", "b"} and panel.model.n_features_in_ == 2
    assert f"dates: {X.columns[0]}." in panel.caption.value


def test_ids_are_plotted_if_there_is_nothing_else():
    X = pd.DataFrame({"row": np.arange(40), "again": np.arange(40)[::-1]})
    assert plotted(quick(X, X["row"] < 20)) == {"row", "again"}


def test_it_opens_on_many_spots_though_coarse_columns_tell_more(rng):
    X = pd.DataFrame(rng.normal(size=(400, 2)), columns=["size", "age"])
    X = X.assign(doors=rng.integers(3, size=400), paint=rng.choice(["new", "old"], 400))
    y = X["size"] + X["age"] + 1.5 * X["doors"] + 4 * (X["paint"] == "new")
    assert plotted(quick(X, y)) == {"size", "age"}


def test_the_columns_are_not_chosen_by_rows_that_may_be_tested_on(rng):
    X = pd.DataFrame(rng.normal(size=(200, 4)), columns=list("abcd"))
    y = np.where(X.index < 60, X["a"] + X["b"], 50 * (X["c"] + X["d"]))
    assert plotted(quick(X, y, split=(range(60), range(60, 200)))) == {"a", "b"}
    never_tested = X.sample(frac=1, random_state=0).index[:60]  # at the lowest train share
    y = np.where(X.index.isin(never_tested), X["a"] + X["b"], 50 * (X["c"] + X["d"]))
    assert plotted(quick(X, y, train_share=0.9)) == {"a", "b"}


@pytest.mark.parametrize(("rows", "values"), [(20, 8), (120, 10), (120, 11)])
def test_label_kind_alone_tells_a_class_from_a_quantity(rng, rows, values):
    y = np.arange(rows) % values
    model = quick(rng.normal(size=(rows, 2)), y).model
    assert isinstance(model, NetworkRegressor) == (label_kind(y) == "quantity")


def test_copies_stay_on_one_side_so_random_labels_score_by_chance(rng):
    X, y = rng.normal(size=(150, 8)).repeat(3, axis=0), rng.integers(2, size=150).repeat(3)
    panel = quick(np.c_[np.arange(450), X], y, learn_from="all", width=16, epochs=100)
    trained, tested = sides(panel)
    assert not trained & tested and (len(panel.train[1]), len(panel.test[1])) == (315, 135)
    assert panel.model.score(*panel.train) > 0.95 and panel.model.score(*panel.test) < 0.65


def test_the_rows_of_one_patient_stay_on_one_side(rng):
    X = pd.DataFrame(rng.normal(size=(120, 2))).assign(patient_id=np.arange(120) % 30)
    trained, tested = sides(quick(X, X["patient_id"] % 2, across="patient_id"))
    assert (len(trained), len(tested)) == (24, 6) and not trained & tested


def test_a_dated_table_is_tested_on_its_later_days(rng):
    day = rng.permutation(100)
    X = pd.DataFrame({"a": day / 7, "b": rng.normal(size=100)})
    X["when"] = pd.to_datetime(day, unit="D").strftime("%d/%m/%Y")
    trained, tested = sides(quick(X, X["b"] > 0))
    assert max(trained) < min(tested)


def test_a_handful_of_different_rows_are_all_trained_on(rng):
    X = rng.integers(2, size=(100, 2))
    panel = quick(X, X[:, 0] ^ X[:, 1], epochs=60)
    assert panel.model.score(*panel.test) == 1 and "the test repeats" in panel.caption.value


def test_a_split_is_kept_to_and_other_rows_are_not_used(rng):
    X = np.c_[np.arange(100) / 7, rng.normal(size=100)]
    panel = quick(X, X[:, 1] > 0, split=(range(40, 100), range(10)))
    trained, tested = sides(panel)
    assert (len(trained), len(tested)) == (60, 10) and max(tested) < min(trained)
    assert panel.controls["train_share"].disabled and panel.settings["train_share"] == 0.85


def test_countries_by_year_are_tested_on_a_new_country(rng):
    country, year = np.divmod(np.arange(240), 12)
    X = pd.DataFrame({"area": rng.normal(size=20)[country], "year": 2000 + year})
    X["country"] = [f"land {k}" for k in country]
    panel = quick(X, rng.normal(size=20)[country], across="area", up="year")
    trained, tested = sides(panel)
    assert not trained & tested and "later year, new country" in panel.caption.value


def test_a_class_that_comes_too_late_to_be_trained_on_counts_as_wrong(rng):
    y = np.array(["b", "c"] * 40 + ["a"] * 20)
    X = np.c_[y == "b", y == "c"] + rng.normal(0, 0.05, (100, 2))
    panel = quick(X, y, split=(range(70), range(70, 100)), epochs=30)
    assert "<b>33%</b>" in panel.caption.value and "trained on: 20." in panel.caption.value
    assert panel.model.score(*panel.test) == panel.frames[-1].test_accuracy == 1 / 3


@pytest.mark.parametrize("split", [([0, 1], [1, 2]), ([0, 1], [40]), [range(9)]])
def test_an_unusable_split_is_named(split):
    with pytest.raises(ValueError, match="split needs the positions"):
        widgets.playground(np.eye(40, 2), np.arange(40), split=split)


def test_a_pile_shows_its_mix_and_the_key_is_in_the_picture():
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (40, 1))
    panel = quick(X, np.where(np.arange(160) < 40, "yes", "no"))
    panel.figure.canvas.draw()
    pixels, plane = np.asarray(panel.figure.canvas.buffer_rgba())[::-1] / 255, panel.figure.axes[0]
    for spot in np.unique(panel.train[0], axis=0):
        x, y = plane.transData.transform(spot).round().astype(int)
        seen = [
            to_hex(pixel).upper() for pixel in pixels[y - 6 : y + 6, x - 6 : x + 6].reshape(-1, 4)
        ]
        assert seen.count(NEGATIVE) / seen.count(POSITIVE) == pytest.approx(3, abs=1)
    key = panel.figure.axes[-1]
    assert [text.get_text() for text in key.texts] == ["no", "yes"]
    assert [dot.get_color() for dot in key.lines] == [NEGATIVE, POSITIVE]
