"""`hubbub summarize`: a summary of any view of a finished run, from its tables, without Spark."""

import argparse
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from hubbub.config import WORDS, load_config
from hubbub.errors import InputError
from hubbub.inputs.wording import harmless
from hubbub.report.wording import counted

if TYPE_CHECKING:
    from hubbub.summarize.perspective import Method, Quote

# With their triples, so many sentences take some 3 s on one core.
CANDIDATES = 1000
_METHODS = ("entity", "triple", "social")


@dataclass(frozen=True)
class Summary:
    """`texts_read` of the view's `texts` were candidates. With no quotes, `note` says why.

    `hidden` of its `posts` are counted but not quoted, because corrections hide them.
    """

    where: list[str]
    method: str
    posts: int
    voices: int
    texts: int = 0
    texts_read: int = 0
    quotes: "list[Quote]" = field(default_factory=list)
    note: str | None = None
    hidden: int = 0

    @property
    def sizes(self) -> str:
        hidden = f" Corrections hide {counted(self.hidden, 'post')}." if self.hidden else ""
        return f"{counted(self.posts, 'post')}, {counted(self.voices, 'voice')}.{hidden}"

    def __str__(self) -> str:
        lines = [f"{' and '.join(self.where) or 'All posts'}: {self.sizes}"]
        if self.quotes:
            first = "most salient" if self.method == "social" else "most repeated"
            cap = f"the {self.texts_read:,} {first} of" if self.texts_read < self.texts else "all"
            lines += [f"By {self.method}, from {cap} {counted(self.texts, 'distinct text')}:", ""]
        lines += [
            f"- {quote.text} [{counted(quote.voices, 'voice')}, post {quote.post_id}]"
            for quote in self.quotes
        ]
        return "\n".join(harmless(line, 5000) for line in [*lines, *filter(None, [self.note])])


def summarize(
    folder: str | Path,
    where: Sequence[str] = (),
    *,
    method: str = "triple",
    words: int | None = None,
    alpha: float = 0.5,
    candidates: int = CANDIDATES,
) -> Summary:
    """Summarise the posts that meet every condition, such as "sentiment=negative".

    At most `candidates` distinct texts are read, and no more once they have as many sentences.
    `words` defaults to the run's. The models stay loaded for the next call.
    """
    _check_options(method, words, alpha, candidates)

    from threadpoolctl import threadpool_limits

    from hubbub.models.encoder import choose_encoder, load_encoder
    from hubbub.models.tagger import load_tagger
    from hubbub.models.views import SENTIMENT, load_view
    from hubbub.selection import Selection
    from hubbub.summarize.perspective import Summarizer

    view = Selection(folder, [where] if isinstance(where, str) else where)
    conditions = list(map(str, view.conditions))
    summary = Summary(conditions, method, len(view.posts), view.voices, hidden=view.hidden)
    if view.posts.empty:
        return replace(summary, note=f"No post is in this view. {view.hint}".strip())
    if view.hidden == len(view.posts):
        return replace(summary, note="No post is left to quote.")

    if "encoder" not in view.run.details:
        raise InputError(f"The run in {folder} embedded no text. Run again without --only.")
    # For so few texts, the CPU is done before a GPU has loaded the models.
    spec = choose_encoder(view.run.details["encoder"]["name"], "cpu", "auto")
    order = "salience" if method == "social" else "voices"
    best, texts = view.candidates(order, candidates, spec.english_codes)
    if not best:
        return replace(summary, note="The run analysed none of these posts.")
    if method == "social" and not any(one.salience for one in best):
        note = "These posts have no followers or reposts to rank by. Use --method triple."
        return replace(summary, texts=texts, note=note)

    threads = int(os.environ.get("OMP_NUM_THREADS") or min(4, os.cpu_count() or 1))
    models = load_tagger("cpu", threads), load_encoder(spec, threads)
    summarizer = Summarizer(*models, load_view(SENTIMENT, "cpu", threads), sentences=candidates)
    with threadpool_limits(1):
        quotes, read = summarizer.summarize(
            best,
            cast("Method", method),
            words=words or view.run.details["settings"]["words"] or WORDS,
            alpha=alpha,
        )
    lack = "an English sentence with a triple" if method == "entity" else "a sentence fit to quote"
    remark = None if quotes else f"None of the texts read has {lack}."
    return replace(summary, texts=texts, texts_read=read, quotes=quotes, note=remark)


def _check_options(method: str, words: int | None, alpha: float, candidates: int) -> None:
    load_config(words=words)
    if method not in _METHODS:
        raise InputError(f"There is no method {method}. The methods are: {', '.join(_METHODS)}.")
    if not 0 <= alpha <= 1:
        raise InputError(f"--alpha cannot be {alpha}: it should be from 0 to 1.")
    if not 1 <= candidates <= 100_000:
        raise InputError(f"--candidates cannot be {candidates}: it should be from 1 to 100,000.")


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="hubbub summarize", description="Summarise any view of a finished run."
    )
    add = parser.add_argument
    add("folder", metavar="DIR", help="the --out of hubbub run")
    add(
        "--where",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a view, column, time or place; also != ~ (contains) < <= > >=; may be repeated",
    )
    add("--method", choices=_METHODS, default="triple", help="default: triple")
    add("--words", type=int, metavar="N", help="the length of the summary (default: the run's)")
    add("--alpha", type=float, default=0.5, help="entity: the subject's weight (default: 0.5)")
    add(
        "--candidates",
        type=int,
        default=CANDIDATES,
        metavar="N",
        help=f"read at most so many texts, or sentences (default: {CANDIDATES})",
    )
    add("--json", action="store_true", help="print JSON, with each sentence's triple")
    options = vars(parser.parse_args(argv))
    as_json = options.pop("json")
    summary = summarize(**options)
    print(json.dumps(asdict(summary), indent=2) if as_json else summary)
