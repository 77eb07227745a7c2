"""`search` over several dictionaries gives what it would over one that held them all."""

from random import Random

from sekka import Sekka, import_dictionaries
from tests.support import add_typo, write


def test_words_go_by_headword_and_then_by_dictionary(own, home, tmp_path):
    first = write(tmp_path / "first", "ほげに /一/二/\nほげんい /三/\nhoげに /外/\n")
    second = write(tmp_path / "second", "ほげんい /四/一;late/\nHogeni /五/\nほげに /六/二;two/\n")
    import_dictionaries([first, second], home=home)
    own.register("ほげに", "六", annotation="mine")
    for prefilter in (False, True):
        (match,) = own.search("hogeni", 1, prefilter)
        assert match.words == ("六", "一", "二", "三", "四", "五")
        assert match.annotations == ("mine", "late", "two", "", "", "")


def test_split_imports_give_the_rows_of_a_joined_one(home, tmp_path):
    random = Random(1)
    readings = ["".join(random.choices("かんじしょうこい", k=random.randint(2, 5))) for _ in range(900)]
    lines = [f"{reading} /語{random.randrange(4)}/\n" for reading in readings]

    def results(*files):
        import_dictionaries(files, home=home)
        queries = Random(2)
        with Sekka(home, user=False) as sekka:
            found = [
                sekka.search(add_typo(query, queries), threshold, prefilter, prefilter_size=50, limit=limit)
                for query in ("kanji", "kousyou", "shinkou", "jikoi") * 3
                for threshold, prefilter, limit in (
                    (0.94, False, None),
                    (0.85, False, 20),
                    (0.85, True, None),
                )
            ]
            keys = sekka.info().keys
        import_dictionaries(remove=[file.name for file in files], home=home)
        return keys, [(rows.scored, rows) for rows in found]

    split = [write(tmp_path / str(start), "".join(lines[start : start + 300])) for start in (0, 300, 600)]
    assert results(*split) == results(write(tmp_path / "joined", "".join(lines)))


def test_headwords_of_one_key_that_are_far_apart_in_a_file(own, home, tmp_path):
    filler = "".join(f"x{number} /語/\n" for number in range(25_000))
    import_dictionaries([write(tmp_path / "long", f"ほげに /一/\n{filler}ほげんい /二/\n")], home=home)
    assert [match.words for match in own.search("hogeni", 1)] == [("一", "二")]
