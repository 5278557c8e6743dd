from hubbub.text.names import Names, find_aliases, terms_of


def named(names, text):
    return [name for name, _ in names.mentions(terms_of(text))]


def test_aliases_ignore_case_accents_and_possessives_and_the_longest_wins():
    names = Names({"Özil": "Mesut Özil", "the hound": "Sandor", "hound dog": "Dog", "the": "The"})
    assert named(names, "#OZIL's pass to The Hound dog, not Ozilla") == ["Mesut Özil", "Sandor"]
    assert names.masked("Özil beats the hound", "Sandor") == "Özil beats someone"


def test_capitals_in_mid_sentence_give_names_in_full():
    texts = ["Goal by Ines Varga", "what a goal from Varga", "GOAL for Ines Varga", "in Old Town"]
    names = Names(find_aliases([*texts, "from Old Town\nVarga again", "Great save"]))
    assert named(names, "Great goal by varga in old town") == ["Ines Varga", "Old Town"]
