"""The kind of a keyword for which none is given."""

from avkws.events import Kind
from avkws.manifest import words_in

_STOPS = "stop,halt,freeze,emergency stop,stop now,stop moving,robot stop,停,停止,停下,alto"
_MOTIONS = (
    "go come move drive walk turn follow forward forwards backward backwards back reverse left right up down "
    "fast faster slow slower start continue 前进 后退 左 右 转身 快 慢 开始 继续"
)


def usual_kind(label: str) -> Kind:
    words = words_in(label.replace("_", " "))
    if " ".join(words) in _STOPS.split(","):
        return Kind.STOP
    return Kind.OTHER if set(words).isdisjoint(_MOTIONS.split()) else Kind.MOTION
