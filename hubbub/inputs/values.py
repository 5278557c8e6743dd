"""Reading ids, counts, flags and HTML from columns of strings."""

import html
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

_MISSING = pa.array(
    ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", r"\N"]
)
_DELETED = pa.array(["[deleted]", "[removed]", "[ Removed by Reddit ]"])
_FALSE = pa.array(["false", "f", "no", "n", "0", "0.0", "-1", "falsch", "faux", "falso"])


def null_where(values: pa.Array, condition: pa.Array) -> pa.Array:
    return pc.if_else(condition, pa.scalar(None, values.type), values)


def is_deleted(values: pa.Array) -> pa.Array:
    return pc.is_in(values, _DELETED)


def without_missing(values: pa.Array) -> pa.Array:
    """Null for the words that tools write in place of a missing value."""
    return null_where(values, pc.or_(pc.is_in(values, _MISSING), is_deleted(values)))


def parse_labels(values: pa.Array) -> pa.Array:
    """One spelling of "Zoë", which macOS writes as two characters, so that she is one voice."""
    labels = values.dictionary_encode()
    composed = [unicodedata.normalize("NFC", label) for label in labels.dictionary.to_pylist()]
    return pa.array(composed, pa.string()).take(labels.indices)


def parse_flags(values: pa.Array) -> pa.Array:
    """True for any value but a spelling of no: the id of a repost's original is a yes."""
    return pc.and_(values.is_valid(), pc.invert(pc.is_in(pc.utf8_lower(values), _FALSE)))


def parse_ids(values: pa.Array) -> pa.Array:
    """Unwrap '123' and ="123", which guard ids from Excel, and pandas' 123.0."""
    return pc.replace_substring_regex(values, r"""^(?:=?["']+(\d+)["']*|(\d+)\.0)$""", r"\1\2")


def parse_counts(values: pa.Array) -> pa.Array:
    """Read 1234, 1234.0, 1,234, 1.234 and 1.2K. A count is whole, so 1.234 is not ambiguous."""
    if pc.all(pc.match_substring_regex(values, r"^\d{1,15}$"), min_count=0).as_py():
        return values.cast(pa.int64())
    values = pc.utf8_normalize(values, "NFKC")
    grouped = pc.match_substring_regex(values, r"^-?[1-9]\d{0,2}([,.'’\pZ]\d{3})+([.,]0{1,2})?$")
    digits = pc.replace_substring_regex(values, r"[.,]0{1,2}$|[^-\d]", "")
    parts = pc.extract_regex(
        pc.if_else(grouped, digits, pc.replace_substring(pc.utf8_lower(values), ",", ".")),
        r"^\+?(?P<number>-?\d{1,12}(?:\.\d+)?(?:e\+?0?[0-6])?) ?(?P<unit>[km]?)$",
    )
    number, unit = parts.flatten()
    scale = pa.array([1, 1e3, 1e6]).take(pc.index_in(unit, pa.array(["", "k", "m"])))
    counts = pc.round(pc.multiply(number.cast(pa.float64()), scale))
    return null_where(counts, pc.greater(pc.abs(counts), 1e15)).cast(pa.int64())


def html_to_text(values: pa.Array) -> pa.Array:
    """The text of Mastodon's HTML, which its server has already sanitised."""
    values = pc.replace_substring_regex(values, r"<br\s*/?>|</(p|li|blockquote)>", "\n")
    texts = pc.replace_substring_regex(values, r"</?[a-zA-Z][^>]*>", "").to_pylist()
    return pa.array([html.unescape(text or "").strip() or None for text in texts], pa.string())
