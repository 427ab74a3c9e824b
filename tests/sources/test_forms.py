"""Files as phones and editors save them."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from scipy.signal import resample_poly

from avkws.errors import AvkwsError
from avkws.sources.media import MediaFile
from avkws.units import SECOND
from support.commands import avkws, spot
from support.data import DEMO_WORDS
from support.files import write_media

WORDS = ("--keywords", "again,now,please,soon,blue,bin", "--candidates")
QUICK_OPTIONS = {"libx264": {"preset": "ultrafast", "crf": "15"}, "libvpx": {"deadline": "realtime", "crf": "15"}}


def write_film(path, samples, pictures, codecs, rotation=0):
    with av.open(str(path), "w") as container:
        video, audio = container.add_stream(codecs[0], 25), container.add_stream(codecs[1], 48000, layout="mono")
        codec = video.codec_context
        codec.options = QUICK_OPTIONS.get(codecs[0], {})
        codec.bit_rate, (codec.height, codec.width) = 4_000_000, pictures[0][1].shape
        if rotation:
            video.set_display_rotation(rotation)
        for number, pixels in pictures:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="gray")
            frame.pts, frame.time_base = number, Fraction(1, 25)
            container.mux(video.encode(frame))
        sound = av.AudioFrame.from_ndarray(resample_poly(samples, 3, 1)[None], format="flt", layout="mono")
        sound.rate, sound.pts = 48000, 0
        container.mux([*audio.encode(sound), *audio.encode(None), *video.encode(None)])
    return path


def test_each_form_of_a_video_gives_the_plain_ones_word_and_speaker(speakers, tmp_path):
    samples, frames, truth = speakers[0]
    samples, plain = samples[:48000], [(n, frame.pixels) for n, frame in enumerate(frames[:75])]
    forms = {
        "plain.mkv": (plain, ("libx264", "flac")),
        "a b é.MOV": (plain, ("libx264", "aac")),
        "c.webm": (plain, ("libvpx", "libopus")),
        "d.avi": (plain, ("mpeg4", "pcm_s16le")),
        "uneven.mp4": ([(n, pixels) for n, pixels in plain if n % 5 != 1], ("libx264", "aac")),
        "upright.mp4": ([(n, np.rot90(pixels)) for n, pixels in plain], ("libx264", "aac"), -90),
        "1080p.mp4": ([(n, cv2.resize(pixels, (1350, 1080))) for n, pixels in plain], ("libx264", "aac")),
    }
    lines = spot(*(write_film(tmp_path / name, samples, *form) for name, form in forms.items()), *WORDS)
    word, start_s, _ = truth[5]
    found = [e for e in sorted(lines, key=lambda e: e["score"]) if e["keyword"] == word]
    best = {Path(line["file"]).name: line for line in found}
    for name in forms:
        assert best[name]["start"] == pytest.approx(start_s, abs=0.15), name
        assert best[name]["score"] == pytest.approx(best["plain.mkv"]["score"], abs=1.5), name
        assert best[name]["speaker"], name


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "FLOAT"])
def test_any_sample_format_with_speech_on_one_of_six_channels(demo_samples, tmp_path, subtype):
    soundfile = pytest.importorskip("soundfile")
    soundfile.write(file := tmp_path / "a.wav", np.outer(demo_samples, [0, 0, 0, 1, 0, 0]), 16000, subtype)
    assert [line["keyword"] for line in spot(file)] == DEMO_WORDS


def test_a_video_with_no_sound_gets_a_notice_and_is_read_only_on_request(speakers, tmp_path):
    file = write_media(tmp_path / "mute.mp4", pictures=[frame.pixels for frame in speakers[0][1][:75]])
    result = avkws("spot", file, *WORDS)
    assert (result.returncode, result.stdout) == (0, "")
    assert "--modality visual" in result.stderr
    assert spot(file, *WORDS, "--modality", "visual")


def test_sound_past_the_limits_is_refused(tmp_path):
    with pytest.raises(AvkwsError, match="768000 Hz"):
        MediaFile(write_media(tmp_path / "a.wav", np.zeros(1000), rate=768_000))
    assert MediaFile(write_media(tmp_path / "b.wav", np.zeros(384_000), rate=384_000)).wave().end_ns == SECOND
