"""Splits a text into its sentences."""

import sentencex

from hubbub.text.clean import as_displayed, without_links


def split_sentences(text: str, language: str = "en") -> list[str]:
    """The sentences of a post or article in its own words, without links or a repost prefix."""
    # A blank line ends a sentence, as after a headline; a single line end may be a mere wrap.
    paragraphs = text.replace("\r\n", "\n").split("\n\n")
    return [
        sentence.strip()
        for paragraph in paragraphs
        for sentence in sentencex.segment(language, without_links(as_displayed(paragraph)))
        if sentence.strip()
    ]
