"""Showing what came from a user's file, safely and briefly."""

import re
from collections.abc import Collection

# Control characters, the overrides of text direction, and undecoded bytes.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str, width: int = 500) -> str:
    """`text` on one line of at most `width` characters, with nothing that a terminal obeys."""
    text = _HARMFUL.sub("\ufffd", re.sub(r"[\t\n\r]+", " ", text))
    return text if len(text) <= width else text[: width - 1] + "…"


def listed(names: Collection[str], most: int = 40) -> str:
    shown = ", ".join(harmless(name, 100) for name in list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
