import resource
import shutil
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from avkws import api
from avkws.audio.spotter import AudioSpotter
from avkws.errors import AvkwsError
from avkws.events import Kind, Modality
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.words.vocabulary_file import read_vocabulary
from support.commands import assert_one_line_error, avkws
from support.data import DEMO, DEMO_WORDS, rows_of
from support.files import write_media
from support.signals import hiss
from support.speech import heard
from support.streams import blocks, word_on_film

pytestmark = pytest.mark.xdist_group("taught")  # or each worker would teach the same words


def takes_of(text):
    return [row["media"] for row in rows_of("phrases") if row["text"] == text]


def samples_of(file):
    return MediaFile(file).wave().samples


def enroll(*arguments):
    """Returns the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        api.enroll(*arguments)
    return [str(warning.message) for warning in caught]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """Its labels say nothing of the sound, so only the takes can."""
    (file := tmp_path_factory.mktemp("words") / "words.yaml").write_text("keywords: [stop, left, help]\n")
    for label, text in {"计算机": "computer", "butler": "jarvis"}.items():
        result = avkws("enroll", label, *takes_of(text)[:5], "--vocabulary", file)
        assert result.returncode == 0, result.stderr
    return file


@pytest.fixture
def vocabulary(taught, tmp_path):
    return shutil.copytree(taught.parent, tmp_path / "moved") / taught.name


def test_taught_words_are_heard_from_other_speakers_beside_typed_ones(vocabulary, demo_samples):
    model = load_model(vocabulary=str(vocabulary))
    for text, wanted in {"computer": ["计算机"], "jarvis": ["butler"], "view glass": []}.items():
        assert np.mean([heard(model, samples_of(file)) == wanted for file in takes_of(text)[-20:]]) >= 0.8
    assert heard(model, demo_samples) == DEMO_WORDS
    talk = np.concatenate([samples_of(row["media"]) for row in rows_of("speechocean")[::50]])
    assert heard(model, talk) == []


def test_the_takes_alone_are_enough_to_learn_a_word_again(vocabulary):
    before = load_model(vocabulary=str(vocabulary)).audio.phrases["butler"][1][0].template
    for lesson in vocabulary.parent.glob("*.takes/lesson-*"):
        lesson.write_bytes(b"damaged")
    after = load_model(vocabulary=str(vocabulary)).audio.phrases["butler"][1][0].template
    np.testing.assert_array_equal(after.likeness, before.likeness)
    shutil.rmtree(vocabulary.with_suffix(".takes"))
    with pytest.raises(AvkwsError, match="data must move with it"):
        load_model(vocabulary=str(vocabulary))


def test_each_bad_take_is_skipped_with_its_reason(tmp_path):
    rng, good = np.random.default_rng(0), takes_of("computer")[:5]
    word = samples_of(good[0])
    bad = {
        "silent": np.zeros(16000),
        "no speech": hiss(2, 0.05, rng),
        "clipped": np.clip(100 * word / np.abs(word).max(), -1, 1),
        "more than one place": np.concatenate([word, np.zeros(16000), word]),
        "longer than 30 s": hiss(31, 0.01, rng),
        "another word": samples_of(takes_of("view glass")[0]),
    }
    files = {reason: write_media(tmp_path / f"{n}.wav", samples) for n, (reason, samples) in enumerate(bad.items())}
    files["no such file"] = tmp_path / "missing.wav"
    notices = enroll("computer", [*good, *files.values()], tmp_path / "words.yaml")
    for reason, file in files.items():
        assert any(str(file) in notice and reason in notice for notice in notices), reason
    assert len(read_vocabulary(tmp_path / "words.yaml").keywords[0].takes) == len(good)


def test_with_no_usable_take_nothing_changes(vocabulary, tmp_path):
    before, silence = vocabulary.read_bytes(), write_media(tmp_path / "silence.wav", np.zeros(16000))
    result = avkws("enroll", "dock", silence, "--vocabulary", vocabulary)
    assert (result.returncode, vocabulary.read_bytes()) == (1, before)
    assert "no usable take" in result.stderr


def test_a_full_disk_leaves_the_vocabulary_whole(vocabulary):
    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    before = {file: file.read_bytes() for file in vocabulary.parent.rglob("*") if file.is_file()}
    result = avkws("enroll", "view", takes_of("view glass")[0], "--vocabulary", vocabulary, preexec_fn=little_room)
    assert_one_line_error(result, "cannot write")
    assert {file: file.read_bytes() for file in vocabulary.parent.rglob("*") if file.is_file()} == before


def test_two_enrolments_at_once_both_arrive(tmp_path):
    def teach(text):
        return avkws("enroll", text, takes_of(text)[0], "--vocabulary", tmp_path / "words.yaml", "--kind", "stop")

    with ThreadPoolExecutor() as pool:
        assert [result.returncode for result in pool.map(teach, ["computer", "jarvis"])] == [0, 0]
    keywords = read_vocabulary(tmp_path / "words.yaml").keywords
    assert {(keyword.label, keyword.kind) for keyword in keywords} == {("computer", Kind.STOP), ("jarvis", Kind.STOP)}


def test_a_word_like_another_and_too_few_takes_are_warned_of(vocabulary):
    notices = " ".join(enroll("twin", takes_of("jarvis")[5:8], vocabulary))
    assert "'twin' sounds like 'butler'" in notices
    assert "has 3 takes" in notices


def test_filmed_takes_teach_the_lips(unseen_rows, tmp_path):
    rows = [row for row in unseen_rows if row["speaker"] == "s2" and row["text"].endswith("please")]
    clips = [word_on_film(row, "please") for row in rows[:5]]
    scores = {}
    for kind in ("mkv", "wav"):
        films = [(samples, [p.pixels for p in pictures] * (kind == "mkv")) for samples, pictures in clips[:3]]
        files = [write_media(tmp_path / f"{number}.{kind}", *film) for number, film in enumerate(films)]
        enroll("word", files, tmp_path / f"{kind}.yaml")
        model = load_model(vocabulary=str(tmp_path / f"{kind}.yaml"))
        runs = (Pipeline(model, modality=Modality.VISUAL).run(pictures) for _, pictures in clips[3:])
        scores[kind] = sum(max((decision.visual.score for decision in run), default=0) for run in runs)
    assert scores["mkv"] > scores["wav"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a,b", DEMO, "--vocabulary", "words.yaml"], "no comma"),
        (["a", DEMO, "--vocabulary", "mandarin"], "is bundled"),
        (["a", DEMO, "--vocabulary", "words.yaml", "--model", "paper"], "knows only its own words"),
    ],
)
def test_what_cannot_work_is_refused_before_any_take(arguments, cause, tmp_path):
    assert_one_line_error(avkws("enroll", *arguments, cwd=tmp_path), cause)
    assert list(tmp_path.iterdir()) == []


def test_a_taught_word_is_heard_after_a_change_from_typed_words(taught, rng):
    spotter = AudioSpotter(load_model(keywords=["stop"]), Modality.AUDIO)
    sound = np.concatenate([hiss(2, 0.0005, rng), samples_of(takes_of("computer")[0]), hiss(1, 0.0005, rng)])
    batches = []
    for number, block in enumerate(blocks(sound)):
        if number == 25:
            spotter.listen_for(load_model(keywords=["计算机"], vocabulary=str(taught)))
        batches += spotter.push(block)
    assert max(c.evidence.log_likelihood_ratios[0] for batch in batches for c in batch.candidates) > 2
