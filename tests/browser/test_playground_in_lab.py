from playwright.sync_api import expect


def test_a_newcomer_drags_plays_and_pauses(lab):
    lab.open(lesson="00_start_here.ipynb")
    lab.run(1)
    panel = lab.panels.first
    expect(panel).to_contain_text("After 60 epochs")
    expect(lab.page.locator(".jp-CodeCell").first.locator("img:visible")).to_have_count(1)
    expect(lab.page.locator("h1").first).to_be_in_viewport()
    expect(panel).to_be_in_viewport(ratio=1)

    for label, share, text in [
        ("Learning rate", 0.75, "at learning rate 1 "),
        ("Width", 1, "2-16-1"),
        ("Seed", 1, "from seed 49"),
    ]:
        before = lab.picture().screenshot()
        lab.drag(label, share)
        expect(panel).to_contain_text(text)
        assert lab.picture().screenshot() != before

    lab.press("Reset")
    expect(panel).to_contain_text("After 0 epochs")
    lab.press("Play")
    expect(lab.readout("Epoch")).not_to_have_text("0")
    lab.press("Pause")
    lab.page.wait_for_timeout(1000)
    paused = lab.readout("Epoch").inner_text()
    lab.page.wait_for_timeout(600)
    assert lab.readout("Epoch").inner_text() == paused and 0 < int(paused) < 60
    lab.press("Step")
    expect(panel).to_contain_text(f"After {int(paused) + 1} epochs")
