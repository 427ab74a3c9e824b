import time
from contextlib import ExitStack
from dataclasses import replace

from avkws.events import AudioChunk
from avkws_ros import topics
from avkws_ros.conversions import audio_message, image_message
from support.graph import RUN, started


class Drivers:
    """A user's own microphone and camera drivers, and a graph that has none."""

    def __init__(self, listener, *options, waits=True, image=topics.IMAGE, to_message=image_message):
        self._listener, self._waits, self._to_message = listener, waits, to_message
        self._command = [*RUN, "--microphone", "none", "--camera", "none", *options]
        self.audio, self.image = listener.advertise(topics.AUDIO), listener.advertise(image)
        self._stack = ExitStack()

    def __enter__(self):
        self._ready = self._listener.collect(topics.READY, lambda message: message.data)
        self.graph = self._stack.enter_context(started(self._command))
        if self._waits:
            with self._stack as stack:
                self.wait_until_ready()
                self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        with self._stack:
            assert self.graph.poll() is None
            assert "Traceback" not in self.graph.output()

    def wait_until_ready(self, count=1, nodes=("fusion", "audio_spotter", "visual_spotter")):
        """Until each of the nodes has been ready `count` times, and all is connected."""
        listener = self._listener
        listener.spin_until(lambda: self.graph.poll() is not None or min(map(self._ready.count, nodes)) >= count)
        assert self.graph.poll() is None, self.graph.output()
        listener.spin_until(lambda: self.audio.get_subscription_count() and listener.node.count_publishers("keywords"))
        listener.spin_for(0.5)

    def play(self, stream, linger_s=0.5, clock_error_ns=0):
        """In real time, with the stamps moved to now. Returns the time at which it began."""
        began_ns = time.time_ns()
        for recorded in stream:
            due_ns = began_ns + recorded.end_ns
            self._listener.spin_until(lambda due_ns=due_ns: time.time_ns() >= due_ns, poll_s=0.004)
            capture = replace(recorded, stamp_ns=began_ns + recorded.stamp_ns + clock_error_ns)
            if isinstance(capture, AudioChunk):
                self.audio.publish(audio_message(capture, "microphone"))
            else:
                self.image.publish(self._to_message(capture, "camera"))
        self._listener.spin_for(linger_s)
        return began_ns
