"""A stage that searches for words, and changes them when fusion does."""

from collections.abc import Callable

from avkws_msgs.msg import CandidateBatch, WordList

from avkws import events
from avkws.model import Model
from avkws.words.vocabulary import split_keywords
from avkws_ros import topics
from avkws_ros.conversions import batch_from
from avkws_ros.listening import model_for
from avkws_ros.stage_node import StageNode


class SpotterNode(StageNode):
    def prepare(self) -> None:
        self.model = model_for(
            self.setting("model"), split_keywords(self.setting("keywords")), self.setting("vocabulary")
        )

    def join_graph(
        self,
        sense: events.Sense,
        rescore: Callable[[events.CandidateBatch], list[events.SpotterEvent]],
        listen_for: Callable[[Model], None],
    ) -> None:
        def on_batch(message: CandidateBatch) -> None:
            if message.sense != sense:
                self.emit(rescore(batch_from(message)))

        def on_words(message: WordList) -> None:
            if (model := model_for(self.setting("model"), message.keywords, message.vocabulary)) is not self.model:
                self.model = model
                listen_for(model)

        self.advertise(topics.CANDIDATES, topics.RESCORES)
        self.subscribe(topics.CANDIDATES, on_batch)
        self.subscribe(topics.WORD_LIST, on_words)
        self.announce_when_connected()
