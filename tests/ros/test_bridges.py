"""These run where the other projects' messages are installed."""

import numpy as np
import pytest

from avkws_ros import topics
from support.data import DEMO, DEMO_WORDS
from support.graph import RUN, started


def test_audio_commons_wave_is_heard_and_its_mp3_refused(listener, demo_samples):
    messages = pytest.importorskip("audio_common_msgs.msg")
    info = listener.node.create_publisher(messages.AudioInfo, "/audio/audio_info", 10)
    data = listener.node.create_publisher(messages.AudioData, "/audio/audio", 10)
    with started([*RUN, "--audio-common", "/audio", "--camera", "none"]) as graph:

        def is_refused():
            info.publish(messages.AudioInfo(channels=1, sample_rate=16000, sample_format="S16LE", coding_format="mp3"))
            data.publish(messages.AudioData(data=bytes(2)))
            return "format:=wave" in graph.output() and "ready for" in graph.output()

        listener.spin_until(is_refused)
        info.publish(messages.AudioInfo(channels=2, sample_rate=16000, sample_format="S16LE", coding_format="wave"))
        listener.spin_for(1.5)
        stereo = (np.outer(np.pad(demo_samples, 8000), [0, 1]) * 30000).astype("<i2")
        for first in range(0, len(stereo), 1600):
            data.publish(messages.AudioData(data=stereo[first : first + 1600].tobytes()))
            listener.spin_for(0.07)
    assert [message.keyword for message in listener.keywords] == DEMO_WORDS


def test_keywords_come_out_as_live_speech(listener):
    kind = pytest.importorskip("hri_msgs.msg").LiveSpeech
    speech = listener.collect(topics.Topic("humans/voices/anonymous_speaker/speech", kind, topics.KEYWORDS.qos))
    listener.play([*RUN, "--input", DEMO, "--live-speech"])
    assert [message.final for message in speech] == DEMO_WORDS
