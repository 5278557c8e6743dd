"""How much is looked at, and how much is accepted. docs/inputs.md states these limits."""

MAX_RECORD_CHARS = 1_000_000
# One line of JSON may be an API page of 500 posts, of about 4,000 characters each.
MAX_LINE_CHARS = 32_000_000
# A JSON document is parsed whole, at about ten bytes of memory a character.
MAX_DOCUMENT_CHARS = 256_000_000
MAX_DEPTH = 32
MAX_RAW_CHARS = 10_000

HEAD_BYTES = 1 << 20
SAMPLE_RECORDS = 1000
MAX_TITLE_ROWS = 30
