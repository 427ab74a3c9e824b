import pytest

from avkws.errors import AvkwsError
from avkws.events import Rejection
from avkws.model_store import load_model
from support.speech import decisions, heard, needs_flite, said

missed = pytest.mark.xfail(reason="the bundled model misses this take", strict=True)


@needs_flite
@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("stop", ["stop"]),
        ("turn around", ["turn around"]),
        ("please turn left", ["left"]),
        ("robot could you move forward", ["forward"]),
        ("Robot, could you please turn left", ["left"]),
        ("go forward", ["forward"]),
        ("turn left", ["left"]),
        ("turn left at the door", ["left"]),
        ("forward please", ["forward"]),
        pytest.param("left please", ["left"], marks=missed),
        ("stop right there", ["stop"]),
        ("Robot, stop now.", ["stop"]),
        ("that's right", []),
        ("don't go forward", []),
        ("go right ahead", []),
        ("she left the keys at the bus stop", []),
        ("no one can help me with the photo", []),
    ],
)
def test_a_command_counts_alone_or_in_a_request_but_not_in_talk(default_model, text, keywords):
    assert heard(default_model, said(text)) == keywords


@needs_flite
@pytest.mark.parametrize(
    ("text", "voice"), [("stop stop stop", "flite:rms"), pytest.param("stop", "flite:slt", marks=missed)]
)
def test_stop_is_not_lost_to_start(default_model, text, voice):
    assert set(heard(default_model, said(text, voice))) == {"stop"}


@needs_flite
def test_a_word_in_talk_is_rejected_as_such_unless_it_may_be_anywhere(tmp_path):
    sentence = said("I think the elephant is in the garden")
    assert Rejection.IN_TALK in {d.rejection for d in decisions(load_model(keywords=["elephant"]), sentence)}
    (file := tmp_path / "words.yaml").write_text("keywords: {elephant: {anywhere: true}}")
    assert heard(load_model(vocabulary=str(file)), sentence) == ["elephant"]


@needs_flite
def test_typed_phrases_need_no_training_and_one_may_lead_to_the_next():
    model = load_model(keywords=["Hey Pengpeng", "go home", "open the door"])
    assert heard(model, said("go home")) == ["go home"]
    assert heard(model, said("hey peng peng open the door")) == ["Hey Pengpeng", "open the door"]
    assert heard(model, said("go down")) == []


@needs_flite
@pytest.mark.parametrize("part", ["turn", "left"])
def test_a_keyword_gives_way_to_a_longer_one_that_holds_it(part):
    assert heard(load_model(keywords=[part, "turn left"]), said("turn left")) == ["turn left"]


@needs_flite
def test_a_pronunciation_in_the_vocabulary_replaces_the_generated_one(tmp_path):
    (file := tmp_path / "words.yaml").write_text("keywords: [xkcd]\npronunciations: {xkcd: B AH0 N AE1 N AH0}")
    guessing, told = load_model(keywords=["xkcd"]), load_model(vocabulary=str(file))
    assert heard(guessing, said("banana")) == []
    assert "not in the dictionary" in guessing.audio.notices()[0]
    assert (heard(told, said("banana")), told.audio.notices()) == (["xkcd"], [])


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        (["right", "write"], "'right' and 'write' sound the same"),
        (["internationalization " * 3], "more than 40 phones"),
        (["!"], "has no word in it"),
        (["стоп"], "cannot pronounce"),
    ],
)
def test_keywords_that_cannot_work_are_refused(keywords, cause):
    with pytest.raises(AvkwsError, match=cause):
        load_model(keywords=keywords)
