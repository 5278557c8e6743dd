"""Renders brief.json as one HTML file that needs no network."""

import base64
import gzip
import hashlib
from datetime import datetime
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hubbub.report import wording
from hubbub.report.stored import Row

_SPARK_WIDTH, _SPARK_HEIGHT = 120, 26


def templates(*, autoescape: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("hubbub.report", "templates"),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "counted": wording.counted,
        "percent": wording.percent,
        "span": wording.span,
        "sparkline": _sparkline,
    }
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def render_page(brief: Row, *, served: bool = False) -> str:
    """With `served`, the page asks `hubbub serve` for all posts instead of showing samples."""
    folder = files("hubbub.report") / "templates"
    script = "".join((folder / name).read_text("utf-8") for name in _scripts(served))
    plotly, plotly_hash = _plotly()
    # Only these two scripts can run, whatever a post holds, and neither can reach the network.
    policy = (
        f"default-src 'none'; script-src '{_hash(script.encode())}' '{plotly_hash}'; "
        "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    ) + "; connect-src 'self'" * served
    return (
        templates(autoescape=True)
        .get_template("brief.html")
        .render(brief=brief, script=Markup(script), plotly=plotly, policy=policy, served=served)
    )


def _scripts(served: bool) -> list[str]:
    return ["common.js", "charts.js", "posts.js", *["served.js"] * served, "start.js"]


@cache
def _plotly() -> tuple[str, str]:
    """Packed, it is 1.9 MB of the page in place of 4.7."""
    source = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return base64.b64encode(gzip.compress(source, 5, mtime=0)).decode(), _hash(source)


def _hash(source: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source).digest()).decode()


def _sparkline(statement: Row, period: Row) -> str:
    """An SVG path with a stroke for each step of time, on the scale of the whole period."""
    totals: dict[str, int] = {}
    for volume in statement["volume"].values():
        for at, posts in volume.items():
            totals[at] = totals.get(at, 0) + posts
    start, end = (
        datetime.fromisoformat(period[key]).replace(tzinfo=None) for key in ("start", "end")
    )
    seconds, highest = max(1.0, (end - start).total_seconds()), max(totals.values(), default=1)
    strokes = []
    for at, posts in sorted(totals.items()):
        across = max(0, (datetime.fromisoformat(at) - start).total_seconds() / seconds)
        height = max(1, round(_SPARK_HEIGHT * posts / highest))
        strokes.append(f"M{1 + across * (_SPARK_WIDTH - 2):.0f} {_SPARK_HEIGHT}v-{height}")
    return "".join(strokes)
