import shutil

import pandas as pd
import pytest

import hubbub


@pytest.fixture(scope="session")
def hostile(spark, tmp_path_factory):
    """A run whose posts, names and file all try to be something other than text."""
    folder = tmp_path_factory.mktemp("hostile")
    markup = "</script><img src=x onerror=alert(1)>"
    texts = [
        f"The bridge is shut {markup} until June",
        '=HYPERLINK("https://example.org","The ferry is free today")',
        "[The vote](javascript:alert(1)) passed, ask @clerk_9 at clerk@example.org or 202-555-0143",
    ]
    rows = [
        {
            "id": f"id-{number}",
            "text": texts[number % 3],
            "author": f"secret_author_{number}",
            "created_at": f"2026-03-{1 + number % 9:02}T10:00:00Z",
            "url": "javascript:alert(1)" if number % 2 else f"https://example.org/{number}",
            markup: f"<b>{number % 2}</b>{markup}",
            "topic": ["__proto__", markup][number < 20],
            "salary": "secret_salary",
        }
        for number in range(60)
    ]
    file = folder / "<img src=x onerror=alert(1)>.csv"
    pd.DataFrame(rows).to_csv(file, index=False)
    return hubbub.run(file, folder / "out", by=markup, group="topic", quiet=True)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test on any script error, alert or request beyond the page."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))

    def open_page(address):
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_page
    page.close()
    assert not faults
