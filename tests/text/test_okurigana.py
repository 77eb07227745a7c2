import pytest

from sekka.text.okurigana import okuri_letters


@pytest.mark.parametrize(
    ("ending", "letters"),
    [
        *[("く", "k"), ("う", "u"), ("んだ", "n"), ("ふ", "h"), ("ち", "tc"), ("じる", "jz")],
        *[("った", "t"), ("っちゃ", "tc"), ("っける", "k"), ("っぱ", "p"), ("っ", "t"), ("しい", "s")],
    ],
)
def test_letter_of_an_ending(ending, letters):
    assert okuri_letters(ending) == letters
