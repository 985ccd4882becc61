import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from inkveil.evaluate import read_documents
from inkveil.train.data import read_training_data

pytestmark = pytest.mark.heavy

FIRST = "🎉🎉 <b>project</b> zinc: ada@example.org or info@example.org.\r\nzinc, not zincs. 🎉 zinc"
SECOND = "🎉 zinc again, from info@example.org"


def marks(page):
    return page.locator("#document mark").evaluate_all(
        "marks => marks.map(mark => [mark.textContent, mark.dataset.label, mark.dataset.state])"
    )


def labelled(documents):
    return {each.id: [(each.text[span.start : span.end], span.label) for span in each.spans] for each in documents}


def reload(page):
    expect(page.locator("#saved")).to_have_text("Saved.")
    page.reload()


@pytest.fixture
def page(visit, choose):
    page = visit("review")
    page.select_option("#review-tier", "rules")
    choose(page, "#review-files", {"a.txt": FIRST.encode("utf-16"), "more.jsonl": [{"id": "b", "text": SECOND}]})
    expect(page.locator("#saved")).to_have_text("Saved.")
    return page


def test_a_whole_review_by_keyboard_gives_labels_that_eval_and_train_read(page, downloaded):
    keys = page.keyboard
    assert page.text_content("#document") == FIRST
    keys.press("a")
    assert marks(page) == [["ada@example.org", "EMAIL", "accepted"], ["info@example.org", "EMAIL", "found"]]
    page.select_option("#reach", "all")
    keys.press("Escape")
    keys.press("r")
    expect(page.locator("#last-step")).to_have_text("Rejected 2 mentions in 2 documents.")
    keys.press("n")
    keys.type("zinc")
    keys.press("Tab")
    keys.press("Tab")
    keys.type("project\n")
    expect(page.locator("#last-step")).to_have_text("Added 4 mentions in 2 documents.")
    for key in ["Home", "ArrowRight", "l"]:
        keys.press(key)
    keys.type("username\n")
    keys.press("f")
    keys.press("f")
    expect(page.locator("#last-step")).to_contain_text("All documents are finished")

    labels = downloaded(page, "#export-labels")
    zinc = ("zinc", "PROJECT")
    assert labelled(read_documents(labels)) == {
        "a.txt": [zinc, ("ada@example.org", "USERNAME"), zinc, zinc],
        "b": [zinc],
    }
    assert set(read_training_data(labels).labels) == {"PROJECT", "USERNAME"}
    assert downloaded(page, "#export-text").read_text("utf-8") == "🎉 [PROJECT] again, from info@example.org"
    page.select_option("#export-operator", "numbered")
    rows = [json.loads(line) for line in downloaded(page, "#export-texts").read_bytes().splitlines()]
    assert rows == [
        {
            "id": "a.txt",
            "text": "🎉🎉 <b>project</b> [PROJECT_1]: [USERNAME_1] or info@example.org.\r\n"
            "[PROJECT_1], not zincs. 🎉 [PROJECT_1]",
        },
        {"id": "b", "text": "🎉 [PROJECT_1] again, from info@example.org"},
    ]


def test_one_mention_is_added_by_selecting_or_picking_it(page, downloaded):
    page.evaluate("""() => {
        const node = document.getElementById("document").lastChild;
        getSelection().setBaseAndExtent(node, node.length - 5, node, node.length);
    }""")
    expect(page.locator("#add-text")).to_have_value("zinc")
    page.click("#add button")
    page.fill("#add-text", "zinc")
    page.select_option("#add-mention", index=1)
    page.click("#add button")
    page.fill("#add-text", "or info")
    page.click("#add button")
    assert marks(page)[1] == ["or info@example.org", "PERSON", "accepted"]
    for text, message in [("nowhere", "does not hold"), ("ada", "masked already")]:
        page.fill("#add-text", text)
        page.click("#add button")
        expect(page.locator("#edit-error")).to_contain_text(message)

    page.click("#export-labels")
    expect(page.locator("#export-error")).to_contain_text("No document is finished")
    page.check("#export-unfinished")
    first, _ = read_documents(downloaded(page, "#export-labels"))
    assert [span.start for span in first.spans][2:] == [FIRST.index("zinc,"), FIRST.rindex("zinc")]


def test_the_least_certain_comes_first_and_a_files_labels_stand(visit, choose):
    page = visit("review")
    span = {"start": 6, "end": 9, "label": "CODE"}
    rows = [
        {"id": name, "text": "🎉 one two x@example.org", "spans": [[2, 5, "CODE"], {**span, "score": score}]}
        for name, score in [("sure", 0.97), ("unsure", 0.55), ("likely", 0.75)]
    ]
    page.select_option("#review-tier", "rules")
    choose(page, "#review-files", {"rows.jsonl": rows})
    expect(page.locator("#documents option")).to_contain_text(["· unsure", "· likely", "· sure"])
    expect(page.locator("#document [aria-current]")).to_have_text("two")
    assert marks(page) == [["one", "CODE", "found"], ["two", "CODE", "found"], ["x@example.org", "EMAIL", "suggested"]]
    choose(page, "#review-files", {"rows.jsonl": rows})
    expect(page.locator("#review-loading")).to_contain_text("3 were here already")


def test_a_reload_keeps_work_place_and_undo_until_it_is_erased(page, site):
    page.click("#next")
    page.click("#reject")
    reload(page)
    expect(page.locator("#document")).to_have_text(SECOND)
    assert marks(page) == [["info@example.org", "EMAIL", "rejected"]]
    page.keyboard.press("Control+z")
    assert marks(page) == [["info@example.org", "EMAIL", "found"]]
    expect(page.locator("#undo")).to_be_disabled()
    expect(page.locator(".storage")).to_contain_text(f"(IndexedDB) for {site.url}")

    page.click("#erase")
    page.click("#erase-yes")
    expect(page.locator("#review-empty")).to_be_visible()
    assert page.evaluate("indexedDB.databases()") == []


def test_full_storage_is_reported_and_saving_catches_up(page):
    page.evaluate("""() => {
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => {
            IDBObjectStore.prototype.put = put;
            throw new DOMException("", "QuotaExceededError");
        };
    }""")
    page.click("#reject")
    expect(page.locator("#storage-error")).to_contain_text("storage is full")
    page.click("#next")
    reload(page)
    page.click("#previous")
    assert marks(page)[0] == ["ada@example.org", "EMAIL", "rejected"]


def test_one_tab_never_overwrites_anothers_work(page, visit):
    other = visit("review")
    other.click("#reject")
    expect(other.locator("#saved")).to_have_text("Saved.")
    page.click("#accept")
    expect(page.locator("#storage-error")).to_contain_text("Another tab")
    reload(other)
    expect(other.locator("#document mark").first).to_have_attribute("data-state", "rejected")


def test_work_stored_in_format_1_is_read_and_a_later_format_is_refused(page):
    store = """records => new Promise(resolve => {
        indexedDB.open("inkveil-review").onsuccess = ({target: {result: database}}) => {
            const store = database.transaction("records", "readwrite").objectStore("records");
            store.clear();
            for (const [key, value] of Object.entries(records)) store.put(value, key);
            store.transaction.oncomplete = () => resolve(database.close());
        };
    })"""
    records = json.loads(Path(__file__).with_name("review-1.json").read_bytes())
    page.evaluate(store, records)
    page.reload()
    page.click("#undo")
    assert marks(page) == [["Mira Holt", "PERSON", "found"]]
    expect(page.locator("#saved")).to_have_text("Saved.")
    page.evaluate(store, records | {"head": {"format": 2, "revision": 1}})
    page.reload()
    expect(page.locator("#storage-error")).to_contain_text("A newer inkveil")


def test_a_bad_file_names_its_place_and_loads_nothing(page, choose):
    for name, content, message in [
        ("x.jsonl", '{"text": "a"}\n\n{"text": secret', "x.jsonl, line 3: is not valid JSON"),
        ("x.jsonl", [{"body": "secret"}], 'has no string in the field "text"'),
        ("x.jsonl", [{"text": "🎉", "spans": [[0, 2, "AGE"]]}], "within the text"),
        ("x.txt", "secret é".encode("latin-1"), "Save it as UTF-8"),
        ("x.txt", " \n", "holds no text"),
        ("x.txt", "a" * 200_001, "more than 200,000 characters"),
    ]:
        choose(page, "#review-files", {"good.txt": "Fine.", name: content})
        expect(page.locator("#review-error")).to_contain_text(message)
        assert "secret" not in page.text_content("#review-error")
        assert page.locator("#documents option").count() == 2
