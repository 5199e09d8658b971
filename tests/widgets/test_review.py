from nnkit import text, widgets


def test_unknown_words_are_marked_and_the_sum_is_spelt_out(linear):
    panel = widgets.review(linear, review="Great zzyzx <b>", rating=2)
    assert 'title="unknown word">zzyzx' in panel.caption.value and "&lt;" in panel.caption.value
    score = linear.decision_function(["great"])[0, 1]
    assert f"score <b>{score:+.3f}</b>".replace("-", "−") in panel.caption.value


def test_a_long_review_pools_its_small_words_and_a_huge_one_is_refused(linear, sample):
    panel = widgets.review(linear, review=" ".join(sample.texts[:40]))
    assert any("more)" in label.get_text() for label in panel.figure.axes[1].texts)
    panel.controls["review"].value = huge = "good " * 5000
    assert "Shorten it to 20,000" in panel.caption.value and panel.settings["review"] == huge


def test_braces_stay_text_and_a_word_in_the_caption_can_be_taken_out(linear, hand):
    panel = widgets.review(linear, review="Great soup :-} {0} wasn't it")
    assert panel.error is None and ":-} {" in panel.caption.value
    assert "great" not in hand.click(panel, "caption", 0).parts.shares.index
    assert "great" in hand.click(panel, "caption", 0).parts.shares.index


def test_a_click_takes_out_one_word_of_any_script_and_joins_no_others(hand):
    model = text.linear_model().fit(["खाना ok好go", "बुरा 差"] * 5, [5, 1] * 5)
    panel = widgets.review(model, review="खाना ok好go")
    assert list(hand.click(panel, "caption", 2).parts.shares.index) == ["खाना", "ok", "go"]
    assert list(hand.click(panel, "words", 0).parts.shares.index) == ["ok", "go"]


def test_a_clicked_term_is_found_as_it_was_typed(hand):
    model = text.linear_model().set_params(words__strip_accents="unicode", words__lowercase=False)
    panel = widgets.review(model.fit(["Café good", "bad"] * 5, [5, 1] * 5), review="Café good")
    assert "unknown word" not in panel.caption.value
    assert list(hand.click(panel, "words", 0).parts.shares.index) == ["good"]
