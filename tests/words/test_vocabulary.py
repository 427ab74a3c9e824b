import pytest

from avkws.errors import AvkwsError
from avkws.events import Kind
from avkws.words.vocabulary import Keyword, Vocabulary
from avkws.words.vocabulary_file import MAX_FILE_BYTES, read_vocabulary

TEXT = """\
keywords:
  no:
  Stop: {kind: stop, phrases: [stop, halt]}
  jarvis: {anywhere: true}
pronunciations:
  Jarvis: jh aa1 r v ah0 s
"""
VOCABULARY = Vocabulary(
    (
        Keyword("no", ("no",)),
        Keyword("Stop", ("stop", "halt"), Kind.STOP),
        Keyword("jarvis", ("jarvis",), anywhere=True),
    ),
    {"jarvis": (("JH", "AA", "R", "V", "AH", "S"),)},
)


def read(tmp_path, content):
    (file := tmp_path / "words.yaml").write_bytes(content)
    return read_vocabulary(file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n\r\n"])
def test_a_file_means_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    assert read(tmp_path, TEXT.replace("\n", line_end).encode(encoding)) == VOCABULARY


def test_chosen_keywords_keep_their_settings_and_the_users_spelling_and_others_are_typed():
    assert VOCABULARY.choose(["STOP!", "go home"]).keywords == (
        Keyword("STOP!", ("stop", "halt"), Kind.STOP),
        Keyword("go home", ("go home",), Kind.MOTION),
    )


def test_stop_is_a_stop_word_without_saying_so(tmp_path):
    assert [keyword.stops for keyword in read(tmp_path, b"keywords: [Stop, left]").keywords] == [True, False]


def test_the_default_has_the_papers_thirty_and_go_yes_and_no():
    labels = [keyword.label for keyword in read_vocabulary().keywords]
    assert len(labels) == 33
    assert {"go", "yes", "no", "turn around"} <= set(labels)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists no keywords"),
        ("keywords: [", "not valid YAML"),
        ("format: 2\nkeywords: [go]", "format 1 only"),
        ("keywords:\n  go:\n  go:", "'go' is listed twice"),
        ("keywords: [go, Go]", "differ only in case"),
        ("keywords: {go: {phrase: went}}", "unknown setting 'phrase'"),
        ("keywords: {go: [went, gone]}", "must be followed by settings"),
        ("keywords:\n  go:\n    phrases: went, gone", "hold a comma"),
        ("keywords: [go]\npronunciations: {go: [G, OW, Z]}", "spaces go between phones"),
        ("keywords: {go: {kind: fast}}", "must be stop, motion or other"),
        ("keywords: [go]\npronunciations: {go: G OH}", "'OH' in the pronunciation of 'go'"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "bytes at most", id="large"),
        pytest.param(f"keywords: {[f'w{n}' for n in range(1001)]}", "more than 1000", id="many"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(AvkwsError, match=cause):
        read(tmp_path, text.encode())
