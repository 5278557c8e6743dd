"""The names in posts: those on a list with their aliases, or those that capitals give away."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import regex

from hubbub.text.quotable import is_offensive
from hubbub.text.words import split_words, stop_words

# A word after a bracket or a lower-case word, where no sentence or headline can start.
_MIDWAY = regex.compile(r"(?:(?<![\w#@])(\p{Ll}+),? |\()(?=(\p{L}[\p{L}\p{M}]*\p{Ll})\b)")
_RUN = regex.compile(r"(?<![\w#@])\p{Lu}\p{Ll}\p{L}*(?:[ -]\p{Lu}\p{Ll}\p{L}*)*")
_ACCENT = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=2**16)
def term_of(word: str) -> str:
    """One spelling for Özil, OZIL and Ozil's."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())).removesuffix("'s")
    return unicodedata.normalize("NFC", plain)


def terms_of(text: str) -> list[str]:
    return [term_of(word) for word in split_words(text)]


class Names:
    """Maps aliases to names. Case and accents are ignored, and the longest alias wins."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._names = {tuple(terms_of(alias)): name for alias, name in aliases.items()}
        self._names.pop((), None)
        self._openers = {alias[0] for alias in self._names}
        self._longest = max(map(len, self._names), default=0)

    def mentions(self, terms: Sequence[str]) -> list[tuple[str, slice]]:
        """Each name in `terms`, with where it stands."""
        found: list[tuple[str, slice]] = []
        for start, term in enumerate(terms):
            if term in self._openers and not (found and start < found[-1][1].stop):
                for stop in range(min(start + self._longest, len(terms)), start, -1):
                    if name := self._names.get(tuple(terms[start:stop])):
                        found.append((name, slice(start, stop)))
                        break
        return found

    def masked(self, text: str, name: str) -> str:
        """The words around the name, with "someone" in its place."""
        words = split_words(text)
        for found, place in reversed(self.mentions([term_of(word) for word in words])):
            if found == name:
                words[place] = ["someone"]
        return " ".join(words)


def find_aliases(texts: Iterable[str], language: str = "en") -> dict[str, str]:
    """The words that writers capitalise in mid-sentence, each with its fullest usual name.

    A script without capitals gives none, and German gives its nouns too.
    """
    joined = "\n".join(texts)
    # Each pair of words counts once, or one post's many copies would make a name of any word.
    midway = [word for _, word in set(_MIDWAY.findall(joined))]
    lower = Counter(term_of(word) for word in midway if word.islower())
    capital = Counter(term_of(word) for word in midway if word[0].isupper())
    proper = {term for term, count in capital.items() if count > lower[term] and len(term) > 2}
    common = stop_words(language)
    proper = {term for term in proper - common if not is_offensive(term)}

    alone: defaultdict[str, Counter[str]] = defaultdict(Counter)
    longer: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for run, count in Counter(_RUN.findall(joined)).items():
        words = split_words(run)
        terms = list(map(term_of, words))
        # "Old Town" is a name although "town" is not. "Arsenal Vs Chelsea" is a headline.
        is_name = len(terms) == 2 or (len(terms) == 3 and proper.issuperset(terms))
        for word, term in zip(words, terms, strict=True):
            if term in proper:
                alone[term][word] += count
                if is_name and common.isdisjoint(terms):
                    longer[term][run] += count

    names = {}
    for term, spellings in alone.items():
        full, count = (longer[term].most_common(1) or [("", 0)])[0]
        # A surname mostly stands alone, so a few uses of the full name are enough.
        is_surname = proper.issuperset(terms_of(full)) and terms_of(full)[-1:] == [term]
        is_usual = count >= max(2, spellings.total() * (0.05 if is_surname else 0.3))
        names[term] = full if is_usual else spellings.most_common(1)[0][0]
    return names | {name: name for name in names.values()}
