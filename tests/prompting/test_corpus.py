import re
import textwrap
import unicodedata

import pytest

from edgectx.prompting.corpus import load_corpus, split_paragraphs
from tests.support.system import shared_file

ENGLISH = "She said, “The café is shut.” He asked—“Why?” Nobody knew."
CHINESE = "他问：“为什么？”“不知道……”——众人皆散。"


@pytest.mark.parametrize(("text", "place"), [(ENGLISH, " "), (CHINESE, "(?<=.)(?=.)")])
def test_a_line_may_break_anywhere_beside_a_quote(text, place):
    for at in re.finditer(place, text):
        assert split_paragraphs(f"{text[: at.start()]} \n  {text[at.end() :]}") == [text]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_corpus_is_the_same_however_it_was_saved(tmp_path, encoding):
    text = unicodedata.normalize("NFD", f"\n\n{textwrap.fill(ENGLISH, 20)}\n \n\n{CHINESE * 9}\n\n")
    (file := tmp_path / "it's “ours” 语料.TXT").write_text(text, encoding=encoding, newline="\r\n")
    assert (
        load_corpus(file, None).paragraphs == load_corpus(tmp_path, None).paragraphs == (ENGLISH, CHINESE * 9)
    )


def test_the_english_novel_keeps_every_word_and_the_chinese_one_every_character():
    english, chinese = map(shared_file, ("texts/pride-and-prejudice.txt", "texts/sanguo-yanyi.txt"))
    corpus = load_corpus(english, None)
    assert (corpus.language, " ".join(corpus.paragraphs).split()) == (
        "en",
        english.read_text("utf-8-sig").split(),
    )
    corpus = load_corpus(chinese, None)
    assert corpus.language == "zh"
    assert re.sub(r"\s", "", "".join(corpus.paragraphs)) == re.sub(r"\s", "", chinese.read_text("utf-8"))
