"""The base forms of English words, and the root of a verb's first sense in WordNet."""

from functools import cache
from pathlib import Path

from hubbub.text.clean import hashtags_as_words
from hubbub.text.words import split_words, stop_words

# Derived from WordNet 3.0 by `hubbub train verbs`. Its licence lies beside it.
TABLE = Path(__file__).parent / "wordnet" / "root_verbs.txt"
_ENDINGS = (
    *(("", ""), ("s", ""), ("ies", "y"), ("es", "")),
    *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
)


@cache
def _table() -> tuple[dict[str, str], dict[str, str]]:
    """The lemma of each irregular form, and the root of each lemma."""
    lemmas, roots = dict.fromkeys(("'s", "'m", "'re"), "be") | {"'ve": "have"}, {}
    for root, *verbs in map(str.split, TABLE.read_text(encoding="utf-8").splitlines()):
        for lemma, *forms in (verb.split("/") for verb in verbs):
            roots[lemma] = root
            lemmas |= dict.fromkeys(forms, lemma)
    return lemmas, roots


def verb_lemma(word: str) -> str:
    """For a word in lower case. One that WordNet lacks is its own lemma."""
    lemmas, roots = _table()
    stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    return lemmas.get(word) or next((stem for stem in stems if stem in roots), word)


def root_verb(word: str) -> str:
    """A key that "offered" and "provides" share: the offset of their most general synset."""
    lemma = verb_lemma(word)
    return _table()[1].get(lemma, lemma)


def content_terms(phrase: str) -> list[str]:
    """The words that carry a subject, in lower case and singular."""
    words = (word.removesuffix("'s") for word in split_words(hashtags_as_words(phrase).lower()))
    return [_singular(word) for word in words if word not in stop_words("en")]


def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word.removesuffix("s")
