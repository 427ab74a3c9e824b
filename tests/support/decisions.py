from avkws.events import Decision, Sense
from avkws.units import SECOND
from avkws.words.kinds import usual_kind


def word(keyword, start_s=0.0, speaker=None, score=3.0):
    """An accepted keyword of half a second."""
    start_ns, end_ns = round(start_s * SECOND), round((start_s + 0.5) * SECOND)
    return Decision(
        keyword, start_ns, end_ns, Sense.AUDIO, None, None, 1.0, score, 0.9, None, usual_kind(keyword), speaker
    )
