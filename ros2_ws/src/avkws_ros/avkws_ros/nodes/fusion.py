from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from avkws_msgs.msg import RejectedCandidate, WordList
from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from std_msgs.msg import String

from avkws.errors import AvkwsError
from avkws.events import CandidateBatch, Rejection, Rescore, Sense
from avkws.fusion.fuser import Fuser
from avkws.fusion.safeguards import Safeguards
from avkws.fusion.strictness import Strictness
from avkws.model import Model
from avkws.words.vocabulary import sensitivities_in, split_keywords
from avkws_ros import topics
from avkws_ros.conversions import batch_from, header, keyword_message, rescore_from
from avkws_ros.graph_node import GraphNode
from avkws_ros.inlet import Inlet
from avkws_ros.listening import MAX_WAIT_PARAMETER, MODEL_PARAMETERS, located, model_for
from avkws_ros.parameters import converted
from avkws_ros.shortcuts import Shortcuts

COUNTED = (None, Rejection.LATE, Rejection.MUTED, Rejection.NOT_SEEN)


@dataclass(frozen=True)
class _Words:
    model: Model
    labels: dict[str, str]
    strictness: Strictness
    announcement: WordList


class FusionNode(GraphNode):
    PARAMETERS: ClassVar = {
        **MODEL_PARAMETERS,
        **MAX_WAIT_PARAMETER,
        "threshold_offset": "Added to the model's thresholds: above 0 accepts less.",
        "sensitivities": "From 0 to 1 for some keywords, in place of the vocabulary's, as in 'stop=0.8,left=0.4'.",
        "visible_speaker": "Accept motion commands only from lips that were seen to speak them.",
        "mute_timeout_s": "A mute ends this long after it was last sent.",
        "max_age_s": "A motion command that is decided later than this after its end is dropped.",
    }
    CHANGEABLE = ("keywords", "vocabulary", "threshold_offset", "sensitivities")

    def __init__(self, role: str, overrides: Mapping[str, str], shortcuts: Shortcuts) -> None:
        super().__init__(role, overrides, shortcuts)
        self._fuser: Fuser | None = None
        self.add_on_set_parameters_callback(self._check_change)
        self.add_post_set_parameters_callback(self._apply_change)

    def prepare(self) -> None:
        self._words({})

    def start(self) -> None:
        words, self._counts = self._words({}), Counter[Rejection | None]()
        self._has_heard = False
        self._fuser = Fuser(
            words.model.fusion, words.labels, words.model.modality, words.strictness, self.duration_ns("max_wait_s")
        )
        mute_ns, max_age_ns = map(self.duration_ns, ("mute_timeout_s", "max_age_s"))
        self._safeguards = Safeguards(mute_ns, max_age_ns, self.setting("visible_speaker"))
        self.advertise(topics.KEYWORDS, topics.REJECTED, topics.FINISHED, topics.HEARTBEAT, topics.WORD_LIST)
        self.subscribe(topics.CANDIDATES, lambda message: self._push(batch_from(message)))
        self.subscribe(topics.RESCORES, lambda message: self._push(rescore_from(message)))
        Inlet(self, topics.MUTE, lambda message: self._safeguards.mute(message.data, self.now_ns())).open()
        self._announce(words)
        self.announce_when_connected(f"ready for: {', '.join(words.labels.values())}")

    def health(self) -> tuple[str, dict[str, object]]:
        assert self._fuser
        hears = self.vitals.messages[f"{topics.HEARTBEAT.name} out"] > 0
        return "" if hears else "it does not hear: sound is missing, dead or late", {
            **{f"rejected as {reason}" if reason else "keywords": self._counts[reason] for reason in COUNTED},
            "muted": self._safeguards.is_muted(self.now_ns()),
            "waits for lips": self._fuser.is_present(Sense.VISUAL),
        }

    def _push(self, event: CandidateBatch | Rescore) -> None:
        assert self._fuser
        now_ns = self.now_ns()
        if isinstance(event, CandidateBatch) and self._safeguards.proves_hearing(event, now_ns):
            self.send(topics.HEARTBEAT, header(event.stamp_ns))
            if not self._has_heard:
                self._has_heard = True
                self.get_logger().info("listening")
        for decision in (self._safeguards.checked(decision, now_ns) for decision in self._fuser.push(event)):
            self._counts[decision.rejection] += 1
            if decision.rejection is Rejection.LATE:
                self.get_logger().warning(f"dropped {decision.keyword!r}, which was decided too late to obey")
            if decision.rejection is None:
                self.send(topics.KEYWORDS, keyword_message(decision, now_ns))
            elif self.is_read(topics.REJECTED):
                rejected = RejectedCandidate(
                    candidate=keyword_message(decision, now_ns), reason=decision.rejection.value
                )
                self.send(topics.REJECTED, rejected)
        if self._fuser.finished:
            self.send(topics.FINISHED, String(data=self.role))

    def _words(self, changes: Mapping[str, Any]) -> _Words:
        values = {
            name: converted(self.role, name, changes.get(name, self.get_parameter(name).value))
            for name in self.CHANGEABLE
        }
        keywords, vocabulary = split_keywords(values["keywords"]), values["vocabulary"]
        model = model_for(self.setting("model"), keywords, vocabulary)
        strictness = Strictness(values["threshold_offset"], sensitivities_in(values["sensitivities"]))
        if "sensitivities" in changes or not (changes or self._fuser):  # a word that is taken away may keep its own
            strictness.check_words(model.words)
        return _Words(
            model, model.labels(keywords), strictness, WordList(keywords=keywords, vocabulary=located(vocabulary))
        )

    def _check_change(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            self._words({parameter.name: parameter.value for parameter in parameters})
        except AvkwsError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _apply_change(self, parameters: list[Parameter]) -> None:
        if self._fuser and any(parameter.name in self.CHANGEABLE for parameter in parameters):
            words = self._words({parameter.name: parameter.value for parameter in parameters})
            self._fuser.listen_for(words.model.fusion, words.labels, words.strictness)
            self._announce(words)
            self.get_logger().info(f"now listening for: {', '.join(words.labels.values())}")

    def _announce(self, words: _Words) -> None:
        self.send(topics.WORD_LIST, words.announcement)
        for notice in words.model.audio.notices():
            self.get_logger().warning(notice)
