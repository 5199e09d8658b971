import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnkit import Network
from nnkit.boolean import all_inputs, compile_formula, truth_table

NAMES = ["a", "b", "door", "note", "x1"]
COLUMNS = dict(zip(NAMES, (all_inputs(len(NAMES)) > 0).T))
BINARY = [
    *((word, np.logical_and) for word in [" and ", " AND ", "&", "&&", "∧"]),
    *((word, np.logical_or) for word in [" or ", " Or ", "|", "||", "∨"]),
    *((word, np.logical_xor) for word in [" xor ", "^", "⊕"]),
]

# A formula's text, together with its truth for every row of COLUMNS.
formulas = st.recursive(
    st.sampled_from([*COLUMNS.items(), ("A", COLUMNS["a"])]),
    lambda parts: (
        st.builds(lambda op, f: (op + f[0], ~f[1]), st.sampled_from(["not ", *"~!¬"]), parts)
        | st.builds(
            lambda op, f, g: (f"({f[0]}{op[0]}{g[0]})", op[1](f[1], g[1])),
            st.sampled_from(BINARY),
            parts,
            parts,
        )
    ),
    max_leaves=25,
)


def truth(formula):
    net = compile_formula(formula)
    assert net.variables == sorted(net.variables)
    return net(np.column_stack([2 * COLUMNS[name] - 1 for name in net.variables]))[:, 0] == 1


@given(formulas)
def test_random_formulas_match_their_truth_tables(case):
    assert np.array_equal(truth(case[0]), case[1])


@given(st.text("ab ()&|!^notxr1$<é", max_size=12))
def test_any_text_compiles_or_is_refused_in_words(text):
    try:
        assert set(truth_table(compile_formula(text))["output"]) <= {-1, 1}
    except ValueError as error:
        assert "character" in str(error) or "formula" in str(error)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("not a and b", "(not a) and b"),
        ("a or b and door", "a or (b and door)"),
        ("a xor b and door", "a xor (b and door)"),
        ("a or b xor door", "a or (b xor door)"),
        ("a ^ b ^ door ^ note ^ x1", "(((a ^ b) ^ door) ^ note) ^ x1"),
        ("[a | {b}] & door & note", "((a | b) & door) & note"),
        ("a and true or FALSE", "a"),
        ("!" * 5001 + "a", "not a"),
    ],
    ids=lambda text: text[:25],
)
def test_precedence_and_spelling(typed, meant):
    assert np.array_equal(truth(typed), truth(meant))


def test_gates_have_the_lectures_weights():
    def weights(formula):
        return [W.tolist() for W in compile_formula(formula).weights]

    assert weights("not a") == [[[0, -1]]]
    assert weights("b and a") == [[[-1.5, 1, 1]]] and weights("a or b") == [[[1.5, 1, 1]]]
    assert weights("a xor b") == [[[-1.5, 1, -1], [-1.5, -1, 1]], [[1.5, 1, 1]]]
    assert isinstance(compile_formula("a"), Network)


def test_formulas_at_the_limits_stay_small():
    parity = compile_formula(" xor ".join("abcdefghijkl"))
    assert np.array_equal(parity(X := all_inputs(12))[:, 0] > 0, (X > 0).sum(axis=1) % 2)
    deep = compile_formula("(a ^ " * 50 + "b" + ")" * 50)
    assert sum(deep.sizes) < 500 and truth_table(deep)["output"].tolist() == [-1, 1, -1, 1]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a adn b", r"'adn' \(character 3\).*\na adn b\n  \^\^\^$"),
        ("a and", "At the end.*expected a variable"),
        ("a and or b", "'or'.*expected a variable"),
        ("(a or b]", r"closing bracket \)"),
        ("a or b)", "never opened"),
        ("__import__('os')", "starts with a letter"),
        ("  ", "Type a formula"),
        ("true", "no variable"),
        ("|".join("abcdefghijklm"), "'m'.*more than 12 variables"),
        ("(" * 4000 + "a" + ")" * 4000, "more than 50 deep"),
        ("a|" * 10**6, "10,000 characters"),
    ],
    ids=lambda text: text[:25],
)
def test_a_mistake_is_pointed_at(formula, message):
    with pytest.raises(ValueError, match=message):
        compile_formula(formula)
