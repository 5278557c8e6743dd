import csv
import json
import threading
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from hubbub.folder import Folder
from hubbub.report.export import export
from hubbub.report.wording import percent, span
from hubbub.serve import make_server


def address(result):
    return (result.path / "brief.html").as_uri()


def test_a_finding_leads_to_its_posts_and_each_filter_works(visit, demo, table):
    page = visit(address(demo))
    largest = table(demo.path, "events").sort_values("rank").iloc[0]
    posts = table(demo.path, "posts").merge(table(demo.path, "assignments"))
    own = posts[posts.event_id == largest.event_id]

    page.locator(f".findings [data-statement={largest.event_id}]").press("Enter")
    expect(page.locator("#posts-counts")).to_contain_text(
        f"{len(own)} posts by {own.voice.nunique()} voices"
    )
    items = page.locator("#posts-list .meta")
    assert {line.split("post ")[-1] for line in items.all_inner_texts()} <= set(own.post_id)

    page.select_option("#posts-side", "Northbank")
    expect(items.filter(has_text="Old Town")).to_have_count(0)
    expect(items.first).to_contain_text("Northbank")
    page.fill("#posts-search", "no such words")
    expect(items).to_have_count(0)
    page.click("#close")

    page.fill("#search", "ferry")
    page.press("#search", "Enter")
    assert all("ferry" in text.lower() for text in page.locator("#posts-list li").all_inner_texts())
    assert items.count() > 10
    page.click("#close")

    page.select_option("select.method", "triple")
    expect(page.locator("[data-method=triple]")).to_be_visible()
    expect(page.locator("[data-method=entity]")).to_be_hidden()

    bars = page.locator("[data-chart=timeline] .point path")
    bars.first.wait_for()
    max(bars.all(), key=lambda bar: bar.bounding_box()["height"]).click(force=True)
    expect(page.locator("#posts-counts")).to_contain_text(" to 2026-03-")


def test_the_pages_numbers_are_the_tables(visit, demo, table):
    page = visit(address(demo))
    for event in table(demo.path, "events").itertuples():
        shown = page.locator(f"[data-event={event.event_id}] .meta").first
        expect(shown).to_contain_text(f"{event.voices} voices · {event.posts} posts")
    listed = [point["key_point_id"] for point in demo.brief["key_points"]]
    assert listed
    for row in (
        table(demo.path, "key_point_sides")
        .query("key_point_id in @listed", local_dict={"listed": listed})
        .itertuples()
    ):
        bar = page.locator(f".bar [data-statement='{row.key_point_id}'][data-side='{row.side}']")
        expect(bar.first).to_have_text(f"{percent(row.share)} ({row.voices})")
    volumes = demo.brief["statements"]["group:"]["volume"]
    assert sum(sum(volume.values()) for volume in volumes.values()) == demo.posts.count()


def test_the_page_fits_a_phone(visit, demo):
    page = visit(address(demo))
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    page.wait_for_selector("[data-chart=map] svg")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_markup_stays_text(visit, hostile):
    page = visit(address(hostile))
    page.wait_for_selector("[data-chart=timeline] svg")
    page.select_option("#group", "1")
    expect(page.locator("h2.name:visible")).to_contain_text("</script><img")
    page.locator("h1 .opens").first.click()
    expect(page.locator("#posts-list")).to_contain_text("shut </script><img src=x")
    assert page.locator("img, b:not(.badge), a[href^='javascript']").count() == 0


def test_authors_columns_and_contact_details_stay_out(hostile, tmp_path):
    for name in ("brief.html", "brief.json"):
        content = (hostile.path / name).read_text()
        for private in ("secret_", "clerk@example", "555-0143", str(hostile.path.parent)):
            assert private not in content
    assert "@clerk_9" in content
    anonymous = export(hostile.path, tmp_path / "b.html", anonymize=True)[0].read_text()
    assert not any(trace in anonymous for trace in ("clerk_9", "https://example.org", '"id-1'))


def test_exports_keep_text_as_text(hostile, tmp_path):
    book = load_workbook(export(hostile.path, tmp_path / "b.xlsx")[0])
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert any(str(cell.value).startswith("=HYPERLINK") for cell in cells)
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)

    files = export(hostile.path, tmp_path / "csv")
    values = [
        v for f in files for row in csv.reader(f.read_text("utf-8-sig").splitlines()) for v in row
    ]
    assert any(value.startswith("'=HYPERLINK") for value in values)
    assert not any(value.startswith("=") for value in values)

    from markdown_it import MarkdownIt

    rendered = MarkdownIt().render(export(hostile.path, tmp_path / "b.md")[0].read_text())
    assert "&lt;img" in rendered
    assert not any(tag in rendered for tag in ("<img", "<a ", "</script"))


def test_serve_pages_through_all_posts_and_summarises_views(visit, demo):
    server, url = make_server(Folder(demo.path), 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        page = visit(url)
        page.locator("h1 .opens").first.click()
        expect(page.locator("#posts-note")).to_have_text("100 of 550 posts.")
        page.click("#more")
        expect(page.locator("#posts-list li")).to_have_count(200)
        page.click("#close")
        page.fill("#ask-where", "side=Northbank\nsentiment=negative")
        page.click("#ask-go")
        page.locator("#ask-quotes .quote").first.click()
        expect(page.locator("#posts-list")).to_contain_text("Northbank")

        hour = json.load(urlopen(f"{url}posts?from=2026-03-09+09:00&to=2026-03-09+10:00"))
        assert {post["time"][:13] for post in hour["posts"]} == {"2026-03-09T09"}
        with pytest.raises(HTTPError, match="404"):
            urlopen(f"http://127.0.0.1:{server.server_port}/posts")
    finally:
        server.shutdown()
        server.server_close()


def test_wording():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]
    assert span("2026-03-09T09:00", "2026-03-09T09:20") == "9 Mar 2026, 09:00–09:20"
    assert span("2025-12-30T09:00", "2026-01-02T09:20") == "30 Dec 2025 – 2 Jan 2026"
