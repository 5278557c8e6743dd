import bz2
import contextlib
import gzip
import json
import lzma
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake
from hypothesis import given
from hypothesis import strategies as st

from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.inputs.describe import describe
from hubbub.inputs.files import zstd
from hubbub.inputs.plan import plan_inputs
from hubbub.inputs.tasks import share_out

CSV = b"id,text\n1,one\n2,two\n"
WHEN = datetime(2024, 3, 1, 10, tzinfo=UTC)
TABLE = pa.table({"id": [2**60 + 1, None], "text": ["one", "two"], "created_at": [WHEN, None]})


def texts(records):
    return [record["text"] for record in records]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


@pytest.mark.parametrize("packer", [gzip, bz2, lzma, zstd])
def test_compression_is_found_by_content_and_truncation_is_reported(read, packer):
    assert texts(read("x.csv", packer.compress(CSV))) == ["one", "two"]
    with pytest.raises(InputError, match="Check that it is complete"):
        read("x.csv", packer.compress(CSV)[:-6])


def test_text_is_one_post_a_line_whatever_its_commas(read):
    lines = ["Late, again", '"Never, ever', "Dear, too"]
    assert texts(read("x.txt", "\n\n".join(lines))) == lines


def test_utf8_after_a_long_start_in_ascii(read):
    assert texts(read("x.txt", ("x" * 999 + "\n") * 1100 + "café"))[-1] == "café"


def test_a_folder_of_text_files_is_one_article_a_file(tmp_path, read_paths):
    write(tmp_path, {"left/a.txt": "Title\n\nBody.", "right/b.md": "Other.", "README.md": "About"})
    records = read_paths(tmp_path, by="folder")
    assert [(r["input_id"], r["side"], r["text"]) for r in records] == [
        ("left/a.txt", "left", "Title\n\nBody."),
        ("right/b.md", "right", "Other."),
    ]


def test_files_may_differ_and_each_is_read_once(tmp_path, read_paths, caplog):
    write(tmp_path, {"a.csv": "tweet,party\none,D\n", "b.jsonl": '{"body": "two"}', "c.csv": ""})
    records = read_paths(tmp_path / "*", tmp_path / "a.csv", by="party")
    assert [(r["text"], r["side"]) for r in records] == [("one", "D"), ("two", None)]
    assert "c.csv" in caplog.text
    assert "--by does not apply to" in caplog.text


def test_a_folder_may_hold_other_things_but_not_unread_posts(tmp_path, read_paths, caplog):
    about = json.dumps({"name": "Depot", "note": "what we collected in the spring"})
    write(tmp_path, {"a.csv": CSV.decode(), "about.json": about, "out/brief.json": '{"text": "x"}'})
    assert texts(read_paths(tmp_path)) == ["one", "two"]
    assert "about.json" in caplog.text
    write(tmp_path, {"b.csv": "Nr,Wort\n1,eins\n"})
    with pytest.raises(InputError, match=r"b\.csv has no text column"):
        read_paths(tmp_path)


def test_an_x_archive_gives_only_its_tweets(tmp_path, read_paths):
    part = 'window.YTD.{0}.part0 = [{{"{0}": {{"full_text": "a post that is a {0}"}}}}]'
    write(tmp_path, {f"{kind}.js": part.format(kind) for kind in ("tweet", "like")})
    assert texts(read_paths(tmp_path)) == ["a post that is a tweet"]


def test_every_sheet_of_posts_is_read(tmp_path, read_paths):
    book = openpyxl.Workbook()
    book.active.append(["These posts were exported on a Friday"])
    for name in ("March", "April"):
        sheet = book.create_sheet(name)
        for row in (["Report"], [], ["id", "date", "text"], [7, datetime(2024, 3, 1, 11), name]):
            sheet.append(row)
    book.save(tmp_path / "x.xlsx")
    records = read_paths(tmp_path / "x.xlsx", timezone="Europe/Berlin")
    assert [(r["input_id"], r["created_at"], r["text"]) for r in records] == [
        ("7", WHEN, "March"),
        ("7", WHEN, "April"),
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda path: pq.write_table(TABLE, path),
        lambda path: pq.write_table(TABLE, path, use_deprecated_int96_timestamps=True),
        lambda path: pq.write_table(TABLE.append_column("tags", [[["a"], []]]), path),
        lambda path: [write_deltalake(path, TABLE, mode="overwrite") for _ in range(2)],
    ],
    ids=["parquet", "int96", "nested", "delta"],
)
def test_typed_tables_keep_their_ids_and_moments(tmp_path, read_paths, save):
    save(tmp_path / "posts")
    records = read_paths(tmp_path / "posts", timezone="Asia/Tokyo")
    assert [(r["input_id"], r["created_at"]) for r in records] == [
        (str(2**60 + 1), WHEN),
        (None, None),
    ]


def test_parquet_partitions_are_columns(tmp_path, read_paths):
    pq.write_to_dataset(TABLE.append_column("party", [["D", "R"]]), tmp_path, ["party"])
    assert [r["side"] for r in read_paths(tmp_path, by="party")] == ["D", "R"]


@pytest.mark.parametrize("task_bytes", [1, 25, 26, 100, 10_000])
def test_tasks_read_each_record_once(tmp_path, read_paths, task_bytes):
    lines = "".join(f'{{"text": "post é {number}"}}\r\n' for number in range(20))
    (tmp_path / "a.jsonl").write_text(lines, encoding="utf-8-sig", newline="")
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    pq.write_table(TABLE, tmp_path / "c.parquet", row_group_size=1)
    tasks = share_out(plan_inputs([str(tmp_path)], Config()), task_bytes)
    batches = [batch for task in tasks for plan in task for batch in plan.read("UTC")]
    assert pa.Table.from_batches(batches)["text"].to_pylist() == texts(read_paths(tmp_path))
    assert (len(tasks) > 4) == (task_bytes < 10_000)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "has no rows"),
        (b"id,text\n", {}, "has no rows"),
        (b"id,text\n1,a,b\n2,c,d\n", {}, "The first is broken: 1,a,b"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "no format that Hubbub reads"),
        (b"<!DOCTYPE html><html>Log in", {}, "no format that Hubbub reads"),
        (b"PK\x03\x04 and no more", {}, "Unpack it"),
        (b"PAR1 and no more", {}, "as Parquet"),
        (CSV, {"encoding": "klingon"}, "--encoding cannot be 'klingon'"),
    ],
)
def test_an_unreadable_file_gets_its_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read("x.csv", content, **options)


def test_a_wrong_path_gets_its_cause(tmp_path, read_paths):
    cases = {tmp_path / "*.csv": "no file or folder", tmp_path: "holds no files"}
    for path, message in (cases | {"s3://bucket/x": "not a path on this machine"}).items():
        with pytest.raises(InputError, match=message):
            read_paths(path)


@given(
    st.binary() | st.text('text,;\t"\n\r 1/{[').map(str.encode),
    st.sampled_from(["x.csv", "x.txt", "x.json"]),
)
def test_any_bytes_give_records_or_a_message(read, content, name):
    with contextlib.suppress(InputError):
        assert read(name, content)


def test_inspect_shows_what_was_recognised_and_nothing_a_terminal_obeys(tmp_path):
    write(
        tmp_path,
        {"x.csv": "Report" * 30 + "\nDate;Tweet;\x1b[2Jmood\n13/02/2024;\x1b[31mLate;sad\n;;ok\n"},
    )
    shown = describe([str(tmp_path / "x.csv")], Config())
    for fact in ("';'", "title rows skipped: 1", "Date (day-first)", "1 rejected as no_text"):
        assert fact in shown
    assert "2024-02-13 00:00 UTC" in shown
    assert "\x1b" not in shown
