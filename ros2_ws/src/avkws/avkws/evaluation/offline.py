"""The live search and fusion, run over features that have been worked out already."""

from collections.abc import Mapping

from avkws.events import CandidateBatch, Decision, Modality, Rescore, Sense, SpeechActivity, SpotterEvent
from avkws.frames import NO_FRAMES, Frames
from avkws.fusion.fuser import Fuser
from avkws.fusion.model import FusionModel
from avkws.search.hmm import SenseModel
from avkws.search.search import Search
from avkws.search.two_step import TwoStepSearch
from avkws.units import MILLISECOND

STEP_NS = 500 * MILLISECOND


def decide(
    features: Mapping[Sense, Frames],
    models: Mapping[Sense, SenseModel],
    fusion: FusionModel,
    modality: Modality,
    observations: Mapping[Sense, Frames] | None = None,
) -> list[Decision]:
    """Every decision about one recording, with the gate held open."""
    fuser = Fuser(fusion, {word: word for word in fusion.words}, modality)
    return [d for event in search_events(features, models, modality, observations) for d in fuser.push(event)]


def search_events(
    features: Mapping[Sense, Frames],
    models: Mapping[Sense, SenseModel],
    modality: Modality,
    observations: Mapping[Sense, Frames] | None = None,
) -> list[CandidateBatch | Rescore]:
    searches = {sense: TwoStepSearch(Search(sense, models[sense])) for sense in sorted(modality.senses)}
    events: list[SpotterEvent] = []

    def route(new: list[SpotterEvent]) -> None:
        events.extend(new)
        for batch in (event for event in new if isinstance(event, CandidateBatch)):
            events.extend(rescore for search in searches.values() for rescore in search.rescore(batch))

    first_ns, last_ns = min(f.start_ns for f in features.values()), max(f.end_ns for f in features.values())
    for start_ns in range(first_ns - STEP_NS, last_ns + STEP_NS, STEP_NS):
        for sense, search in searches.items():
            search.pass_on((observations or {}).get(sense, NO_FRAMES).between(start_ns, start_ns + STEP_NS))
            route(search.push(features[sense].between(start_ns, start_ns + STEP_NS)))
    for search in searches.values():
        route(search.finish())
    return [event for event in events if not isinstance(event, SpeechActivity)]
