import json
import shutil
from pathlib import Path

import pytest

TOKEN = "a-token-for-the-page-tests"
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 60_000


@pytest.fixture(scope="package")
def site(start_server):
    """It has a token, so that every view is shown to work with one."""
    server = start_server(token=TOKEN)
    server.token = TOKEN
    return server


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    """`visit(view)` opens a tab. None may ask another origin for anything, throw, or break the page's policy."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE_MS)
    requests, faults = [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))

    def open_tab(view, *, token=True):
        page = context.new_page()
        if token:
            page.add_init_script(f"sessionStorage.setItem('inkveil.token', '{json.dumps(TOKEN)}')")
        page.goto(f"{site.url}/#{view}")
        page.locator(f"#{view}-view" if token else "#token-dialog").wait_for()
        return page

    yield open_tab
    context.close()
    assert requests
    assert [url for url in requests if not url.removeprefix("blob:").startswith(f"{site.url}/")] == []
    assert [fault for fault in faults if "Failed to load resource" not in str(fault)] == []


@pytest.fixture
def choose():
    """`choose(page, selector, {name: content})` picks files. A list is written as JSON Lines."""

    def encoded(content):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        return content.encode() if isinstance(content, str) else content

    def pick(page, selector, files):
        payloads = [{"name": name, "mimeType": "text/plain", "buffer": encoded(each)} for name, each in files.items()]
        page.set_input_files(selector, payloads)

    return pick


@pytest.fixture
def downloaded():
    """`downloaded(page, selector)` clicks, and gives the path of the file."""

    def click(page, selector):
        with page.expect_download() as download:
            page.click(selector)
        return Path(download.value.path())

    return click
