"""Between the core's events and ROS messages. The core itself reads sound and pictures, since bags hold them too."""

import math
from array import array

import numpy as np
from avkws_msgs import msg
from builtin_interfaces.msg import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from avkws import events
from avkws.frames import NO_FRAMES, Frames
from avkws.messages import nanoseconds
from avkws.units import SECOND
from avkws.words.kinds import usual_kind

_NO_SCORE = events.SenseScore(math.nan, math.nan)


def time_message(stamp_ns: int) -> Time:
    return Time(sec=stamp_ns // SECOND, nanosec=stamp_ns % SECOND)


def header(stamp_ns: int, frame_id: str = "") -> Header:
    return Header(stamp=time_message(stamp_ns), frame_id=frame_id)


def audio_message(chunk: events.AudioChunk, frame_id: str) -> msg.AudioChunk:
    message = msg.AudioChunk(
        header=header(chunk.stamp_ns, frame_id), sample_rate=chunk.rate_hz, sample_index=chunk.sample_index
    )
    message.samples.frombytes(chunk.samples.astype(np.float32).tobytes())
    return message


def image_message(frame: events.VideoFrame, frame_id: str) -> Image:
    """Pixels of three channels are taken as blue, green and red."""
    (height, width), encoding = frame.pixels.shape[:2], "mono8" if frame.pixels.ndim == 2 else "bgr8"
    message = Image(header=header(frame.stamp_ns, frame_id), height=height, width=width, encoding=encoding)
    message.step = frame.pixels.size // height
    message.data.frombytes(np.ascontiguousarray(frame.pixels).data.cast("B"))  # assigning would check every element
    return message


def activity_message(activity: events.SpeechActivity) -> msg.SpeechActivity:
    return msg.SpeechActivity(header=header(activity.stamp_ns), sense=activity.sense.value, active=activity.active)


def activity_from(message: msg.SpeechActivity) -> events.SpeechActivity:
    return events.SpeechActivity(nanoseconds(message.header.stamp), events.Sense(message.sense), message.active)


def batch_message(batch: events.CandidateBatch) -> msg.CandidateBatch:
    candidates = [_candidate_message(candidate) for candidate in batch.candidates]
    return msg.CandidateBatch(
        header=header(batch.stamp_ns),
        sense=batch.sense.value,
        candidates=candidates,
        observation_stamps_ns=batch.observations.stamps_ns.tolist(),
        observations=array("f", batch.observations.values.astype(np.float32).tobytes()),
        is_dead=not batch.is_live,
    )


def batch_from(message: msg.CandidateBatch) -> events.CandidateBatch:
    candidates = tuple(map(_candidate_from, message.candidates))
    observations = NO_FRAMES
    if count := len(message.observation_stamps_ns):
        observations = Frames(
            np.array(message.observation_stamps_ns), np.asarray(message.observations).reshape(count, -1)
        )
    sense = events.Sense(message.sense)
    return events.CandidateBatch(
        nanoseconds(message.header.stamp), sense, candidates, observations, not message.is_dead
    )


def rescore_message(rescore: events.Rescore) -> msg.Rescore:
    evidence = _evidence_message(rescore.evidence) if rescore.evidence else msg.Evidence()
    return msg.Rescore(candidate=_candidate_message(rescore.candidate), evidence=evidence)


def rescore_from(message: msg.Rescore) -> events.Rescore:
    evidence = _evidence_from(message.evidence) if len(message.evidence.log_likelihood_ratios) else None
    return events.Rescore(_candidate_from(message.candidate), evidence)


def keyword_message(decision: events.Decision, now_ns: int) -> msg.Keyword:
    audio, visual = decision.audio or _NO_SCORE, decision.visual or _NO_SCORE
    return msg.Keyword(
        header=header(now_ns),
        keyword=decision.keyword,
        kind=decision.kind.value,
        start=time_message(decision.start_ns),
        end=time_message(decision.end_ns),
        confidence=decision.confidence,
        score=decision.score,
        audio_score=audio.score,
        audio_reliability=audio.reliability,
        visual_score=visual.score,
        visual_reliability=visual.reliability,
        audio_weight=decision.audio_weight,
        proposed_by=decision.proposed_by.value,
        **_speaker_fields(decision.speaker),
    )


def decision_from(message: msg.Keyword, rejection: events.Rejection | None = None) -> events.Decision:
    """Without each sense's own score."""
    return events.Decision(
        keyword=message.keyword,
        start_ns=nanoseconds(message.start),
        end_ns=nanoseconds(message.end),
        proposed_by=events.Sense(message.proposed_by or events.Sense.AUDIO),
        audio=None,
        visual=None,
        audio_weight=message.audio_weight,
        score=message.score,
        confidence=message.confidence,
        rejection=rejection,
        kind=events.Kind(message.kind) if message.kind else usual_kind(message.keyword),
        speaker=_speaker_from(message),
    )


def faces_message(view: events.View) -> msg.Faces:
    faces = [
        msg.Face(
            face_id=f.face_id,
            bearing=f.bearing_rad,
            box=f.box,
            mouth_box=f.mouth_box,
            eye_pixels=f.eye_pixels,
            hint=f.hint.value,
        )
        for f in view.faces
    ]
    return msg.Faces(header=header(view.stamp_ns), faces=faces, hint=view.hint.value)


def view_from(message: msg.Faces) -> events.View:
    faces = tuple(
        events.Face(
            f.face_id, f.bearing, tuple(f.box.tolist()), tuple(f.mouth_box.tolist()), f.eye_pixels, events.Hint(f.hint)
        )
        for f in message.faces
    )
    return events.View(nanoseconds(message.header.stamp), faces, events.Hint(message.hint))


def _speaker_fields(speaker: events.Speaker | None) -> dict[str, float]:
    return {"face_id": speaker.face_id if speaker else 0, "bearing": speaker.bearing_rad if speaker else math.nan}


def _speaker_from(message: msg.Keyword | msg.Evidence) -> events.Speaker | None:
    return events.Speaker(message.face_id, message.bearing) if message.face_id else None


def _candidate_message(candidate: events.Candidate) -> msg.KeywordCandidate:
    return msg.KeywordCandidate(
        header=header(candidate.stamp_ns),
        keyword=candidate.keyword,
        start=time_message(candidate.start_ns),
        end=time_message(candidate.end_ns),
        proposed_by=candidate.proposed_by.value,
        evidence=_evidence_message(candidate.evidence),
        words_id=candidate.words_id,
    )


def _candidate_from(message: msg.KeywordCandidate) -> events.Candidate:
    return events.Candidate(
        nanoseconds(message.header.stamp),
        message.keyword,
        nanoseconds(message.start),
        nanoseconds(message.end),
        events.Sense(message.proposed_by),
        _evidence_from(message.evidence),
        message.words_id,
    )


def _evidence_message(evidence: events.Evidence) -> msg.Evidence:
    return msg.Evidence(
        log_likelihood_ratios=list(evidence.log_likelihood_ratios),
        reliability=evidence.reliability,
        cues=list(evidence.cues),
        rhythm=list(evidence.rhythm),
        **_speaker_fields(evidence.speaker),
    )


def _evidence_from(message: msg.Evidence) -> events.Evidence:
    ratios = tuple(message.log_likelihood_ratios)
    return events.Evidence(
        ratios, message.reliability, tuple(message.cues), tuple(message.rhythm), _speaker_from(message)
    )
