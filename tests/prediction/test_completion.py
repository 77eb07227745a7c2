import pytest

from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import PLAIN
from tests.support import texts


def test_likeliest_first(sekka):
    words = texts(sekka.complete("Tokugawaie"))
    assert words[0] == "徳川家康"
    assert len(words) == 10


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        *[
            ("Tokugawaiey", "徳川家康"),
            ("Tokugawaiets", "徳川家綱"),
            ("Gakk", "学校"),
            ("Sizengengos", "自然言語処理"),
        ],
        *[
            ("Konpy", "コンピュータ"),
            ("Kinn", "金融"),
            ("Kann", "管理"),
            ("Matc", "抹茶"),
            ("compu", "コンピュータ"),
        ],
        ("[Tokugawaie", "「徳川家康"),
        ("Shimb", "新聞"),
        ("Samp", "散歩"),
        ("とくがわいえ", "徳川家康"),
    ],
)
def test_half_typed_syllables(sekka, typed, word):
    assert word in texts(sekka.complete(typed, 30))


@pytest.mark.parametrize(
    ("typed", "kana"),
    [("Henkan'", "へんかん"), ("Nihongo", "にほんご"), ("Shizengengoshori", "しぜんげんごしょり")],
)
def test_agrees_with_a_scan_of_the_forms(sekka, typed, kana, plain_forms):
    expected = {word for reading, word in plain_forms if reading.startswith(kana) and reading != kana}
    assert set(texts(sekka.complete(typed, None))) == expected


@pytest.fixture(scope="module")
def plain_forms(sekka):
    lexicon = Bundled(sekka.store.bundled_arrays).skk
    words = (entry for entry in lexicon if entry.kind == PLAIN and entry.mask and ">" not in entry.reading)
    return [(entry.reading, entry.text) for entry in words]
