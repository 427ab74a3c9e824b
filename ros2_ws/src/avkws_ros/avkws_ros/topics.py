"""Every topic: its relative name, its type, its QoS and the nodes of the graph that read it."""

from dataclasses import dataclass, replace

from avkws_msgs import msg
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Float64, Header, String


@dataclass(frozen=True)
class Topic:
    name: str
    type: type
    qos: QoSProfile
    readers: tuple[str, ...] = ()
    is_busy: bool = False  # so much so that it is worth a shortcut

    def holding(self, messages: float) -> "Topic":
        """With room for at least that many."""
        return replace(self, qos=_reliable(max(self.qos.depth, round(messages))))


def _reliable(depth: int) -> QoSProfile:
    """Volatile too, so that a late subscriber never gets an old command."""
    return QoSProfile(depth=depth)


def _latched(depth: int) -> QoSProfile:
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


AUDIO = Topic("audio", msg.AudioChunk, _reliable(1000), ("audio_spotter",), is_busy=True)
# Best effort loses most large pictures, which do not fit Fast DDS's shared memory segment.
IMAGE = Topic("image_raw", Image, _reliable(30), ("visual_spotter",), is_busy=True)
SPEECH = Topic("speech", msg.SpeechActivity, _reliable(200))
CANDIDATES = Topic(
    "candidates", msg.CandidateBatch, _reliable(200), ("audio_spotter", "visual_spotter", "fusion"), is_busy=True
)
RESCORES = Topic("rescores", msg.Rescore, _reliable(200), ("fusion",), is_busy=True)
KEYWORDS = Topic("keywords", msg.Keyword, _reliable(20))
REJECTED = Topic("rejected_candidates", msg.RejectedCandidate, _reliable(100))
HEARTBEAT = Topic("heartbeat", Header, _reliable(1))
MUTE = Topic("mute", Bool, _reliable(10))
WORD_LIST = Topic("word_list", msg.WordList, _latched(1))
FACES = Topic("faces", msg.Faces, _reliable(5))
VIEW_HINT = Topic("view_hint", String, _latched(1))
VIDEO_OFFSET = Topic("video_offset", Float64, _latched(1))
DEBUG_IMAGE = Topic("debug_image", Image, _reliable(1))
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, _reliable(20))
VELOCITY = Topic("cmd_vel", Twist, _reliable(10))
INPUT_START = Topic("input_start", Time, _latched(1))
INPUT_END = Topic("input_end", msg.InputEnd, _reliable(1), ("endpoint_detector", "audio_spotter", "visual_spotter"))
READY = Topic("ready", String, _latched(10))
FINISHED = Topic("finished", String, _reliable(1))
