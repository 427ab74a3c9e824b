import pytest

from avkws.events import Kind
from avkws.words.editing import with_takes
from avkws.words.vocabulary_file import vocabulary_in

TEXT = "# Ours\nKeywords:\n  no:  # a refusal\n  Stop: {phrases: [stop, halt]}\n  1: {phrases: one}\n"


@pytest.mark.parametrize(
    "content", [TEXT.encode(), TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"), TEXT.encode("utf-16")]
)
@pytest.mark.parametrize("label", ["dock", "yes", "12", "null", "a: b", "#1"])
def test_adding_a_word_keeps_the_others_and_the_comments(tmp_path, content, label):
    file, take = tmp_path / "words.yaml", tmp_path / "words.takes" / "a.npz"
    changed = with_takes(content, file, label.replace("1", "2"), [take], Kind.MOTION)
    *others, added = vocabulary_in(changed, file).keywords
    assert tuple(others) == vocabulary_in(TEXT.encode(), file).keywords
    assert (added.label, added.kind, added.takes, added.phrases) == (label.replace("1", "2"), Kind.MOTION, (take,), ())
    assert b"# Ours" in changed
    assert b"# a refusal" in changed


@pytest.mark.parametrize("content", [TEXT.encode(), b"keywords: [left, No]"])
def test_a_typed_word_that_is_taught_stays_typed(tmp_path, content):
    changed = with_takes(content, file := tmp_path / "words.yaml", "NO", [tmp_path / "a.npz"], None)
    (taught,) = (keyword for keyword in vocabulary_in(changed, file).keywords if keyword.takes)
    assert [phrase.casefold() for phrase in taught.phrases] == ["no"]
