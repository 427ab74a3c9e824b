import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import batched, chain
from pathlib import Path
from typing import ClassVar

from avkws_msgs.msg import InputEnd

from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Modality, Sense
from avkws.sources.pump import Items
from avkws.sources.recording import captures, open_recording
from avkws.units import SAMPLE_RATE_HZ, SECOND
from avkws.words.vocabulary import split_keywords
from avkws_ros import topics
from avkws_ros.conversions import audio_message, image_message, time_message
from avkws_ros.source_node import SourceNode

# Fast DDS announces a process every 3 s, and a subscriber that is not ours is unknown until it has.
DISCOVERY_S = 3.5
START_TIMEOUT_S = 120  # the first start compiles the search, which is slow on a small board
FINISH_TIMEOUT_S = 20
POLL_S = 0.02
MAX_GAP_NS = 5 * SECOND
PREPARED_AT_ONCE = 12  # one at a time, each message would find the processor's cache cold
RESENT_PICTURES = 300  # kept for a reader whose process is held up
LINGER_S = 0.3  # lets subscribers take the last keyword before the graph stops


class PlayerNode(SourceNode):
    """Publishes a recording in real time, and ends when the graph has dealt with all of it."""

    PARAMETERS: ClassVar = {
        "input": "The sound file, video file or rosbag2 bag to play.",
        "chunk_ms": "The length of each published chunk of sound, in milliseconds.",
        "wait_for": "The nodes that must be ready first, separated by commas.",
    }

    def prepare(self) -> None:
        path, chunk_ms = self.setting("input"), self.setting("chunk_ms")
        if not path:
            raise AvkwsError("the player needs a recording in its parameter 'input'")
        if not 5 <= chunk_ms <= 500:
            raise AvkwsError(f"the parameter chunk_ms must be from 5 to 500, not {chunk_ms}")
        self._source = open_recording(Path(path).expanduser())
        self._chunk_samples = chunk_ms * SAMPLE_RATE_HZ // 1000

    def start(self) -> None:
        self._unready = set(split_keywords(self.setting("wait_for")))
        self._unfinished = self._unready & {"fusion"}
        self._needs_readers = bool(self._unready)
        self.advertise(topics.AUDIO, topics.IMAGE.holding(RESENT_PICTURES), topics.INPUT_START, topics.INPUT_END)
        self.subscribe(topics.READY, lambda message: self._unready.discard(message.data))
        self.subscribe(topics.FINISHED, lambda message: self._unfinished.discard(message.data))
        self.pump(self._play(), lambda step: self.send(*step))

    def _play(self) -> Items[tuple[topics.Topic, object]]:
        """Yields what to publish, or None while it waits, so that it can be stopped at any time."""
        discovered_s = time.monotonic() + DISCOVERY_S
        yield from self._wait(lambda: time.monotonic() > discovered_s, START_TIMEOUT_S)
        yield from self._wait(
            lambda: not self._unready and (self.is_connected() or not self._needs_readers), START_TIMEOUT_S
        )
        if Sense.VISUAL not in self._source.senses:
            self.get_logger().info("the recording has no video; spotting by sound alone")
        if Sense.AUDIO not in self._source.senses:
            self.get_logger().warning("the recording has no sound, and lips alone give no keyword")
        started_ns = time.monotonic_ns()
        for due_ns, topic, message in chain.from_iterable(batched(self._messages(), PREPARED_AT_ONCE)):
            time.sleep(max(0, started_ns + due_ns - time.monotonic_ns()) / SECOND)
            yield topic, message
        yield from self._wait(lambda: not self._unfinished, FINISH_TIMEOUT_S)
        time.sleep(LINGER_S)
        self.done = True

    def _messages(self) -> Iterator[tuple[int, topics.Topic, object]]:
        """Each with the time from now at which it is due."""
        origin_ns = previous_ns = self._source.start_ns
        shift_ns = 0 if self.get_parameter("use_sim_time").value else self.now_ns() - origin_ns
        yield 0, topics.INPUT_START, time_message(origin_ns + shift_ns)
        end = InputEnd()
        for capture in captures(self._source, Modality.BOTH.senses, self._chunk_samples):
            if abs(jump_ns := capture.end_ns - previous_ns) > MAX_GAP_NS:  # the recording's clock stepped
                origin_ns, shift_ns = origin_ns + jump_ns, shift_ns and shift_ns - jump_ns
            previous_ns, moved = capture.end_ns, replace(capture, stamp_ns=capture.stamp_ns + shift_ns)
            if isinstance(moved, AudioChunk):
                sound = audio_message(moved, "microphone")
                end.has_audio, end.last_audio = True, sound.header.stamp
                yield capture.end_ns - origin_ns, topics.AUDIO, sound
            else:
                image = image_message(moved, "camera")
                end.has_image, end.last_image = True, image.header.stamp
                yield capture.end_ns - origin_ns, topics.IMAGE, image
        yield 0, topics.INPUT_END, end

    def _wait(self, condition: Callable[[], bool], timeout_s: float) -> Iterator[None]:
        deadline_s = time.monotonic() + timeout_s
        while not condition():
            if time.monotonic() > deadline_s:
                silent = ", ".join(sorted(self._unready or self._unfinished)) or "the spotters"
                raise AvkwsError(f"no answer from {silent} after {timeout_s} s")
            time.sleep(POLL_S)
            yield None
