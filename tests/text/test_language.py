from hypothesis import given
from hypothesis import strategies as st

from hubbub.text.language import detect_languages

EXAMPLES = {
    "Too expensive": "en",
    "omg the bus is sooo late lol": "en",
    "El autobús llegó tarde otra vez": "es",
    "Der Bus kam schon wieder zu spät": "de",
    "Автобус снова опоздал": "ru",
    "האוטובוס שוב איחר": "he",
    "今日もバスが遅れました": "ja",
    "公車今天又誤點了": "zh",
    "รถเมล์มาสายอีกแล้ว": "th",
    "the bus\x00 was late\x85 again\ufffe": "en",
    "😀😀": "und",
    "12345": "und",
    "": "und",
}


def test_short_posts_get_their_language():
    assert dict(zip(EXAMPLES, detect_languages(list(EXAMPLES)), strict=True)) == EXAMPLES


@given(st.lists(st.text(st.characters())))
def test_any_text_gets_a_code(texts):
    assert all(len(code) == 2 or code == "und" for code in detect_languages(texts))
