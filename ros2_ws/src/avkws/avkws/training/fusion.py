"""Learns from held-out trials how to fuse: the senses' scales and the thresholds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from avkws.errors import AvkwsError
from avkws.events import Evidence, Modality, Sense
from avkws.fusion.distinct import distinct
from avkws.fusion.model import Calibration, FusionModel
from avkws.fusion.weights import WeightNetwork
from avkws.three_streams.combination import ThreeStreams
from avkws.training.jobs import in_parallel
from avkws.training.trials import Trial, hours_of

# At the default thresholds, in held-out speech. Sound alone meets mostly clean talk, and fusion mostly loud noise.
FALSE_ALARMS_PER_KEYWORD_HOUR = {Modality.AUDIO: 2, Modality.VISUAL: 2, Modality.BOTH: 8}


def fit_scales(trials: Sequence[Trial], words: tuple[str, ...]) -> dict[Sense, float]:
    scored = in_parallel("Scoring held-out words", lambda trial: list(trial.labelled_evidence(words)), trials)
    if not (labelled := [item for items in scored for item in items]):
        raise AvkwsError("no keyword could be held out to tune the model: add recordings")
    return {sense: fit_scale([(word, found[sense]) for word, found in labelled]) for sense in labelled[0][1]}


def calibrate(
    trials: Sequence[Trial], words: tuple[str, ...], weights: WeightNetwork | None, three_streams: ThreeStreams | None
) -> FusionModel:
    rejecting_all = replace(FusionModel.rejecting_all(words), weights=weights, three_streams=three_streams)
    usable = {modality: [t for t in trials if modality.senses <= set(t.features)] for modality in Modality}
    calibrations = {modality: _calibrate(own, rejecting_all, modality) for modality, own in usable.items() if own}
    return replace(rejecting_all, calibrations=calibrations)


def fit_scale(labelled: Sequence[tuple[int, Evidence]]) -> float:
    """The divisor that makes the ratios true log-odds of which word was said. HMMs are far too sure of themselves."""
    words = [word for word, _ in labelled]
    ratios = np.array([(*evidence.log_likelihood_ratios, 0.0) for _, evidence in labelled])

    def surprise(log_scale: float) -> float:
        return -log_softmax(ratios / np.exp(log_scale), axis=1)[np.arange(len(words)), words].mean()

    return float(np.exp(minimize_scalar(surprise, bounds=(0, 7), method="bounded").x))


def _calibrate(trials: Sequence[Trial], fusion: FusionModel, modality: Modality) -> Calibration:
    def outcomes(trial: Trial) -> list[tuple[float, bool]]:
        decisions = distinct(trial.decisions(fusion, modality))
        return [
            (d.score, trial.was_said(d)) for d in decisions if modality is not Modality.BOTH or (d.audio and d.visual)
        ]

    found = in_parallel(f"Setting the threshold ({modality})", outcomes, trials)
    allowed = int(FALSE_ALARMS_PER_KEYWORD_HOUR[modality] * hours_of(trials) * len(fusion.words))
    return fit_calibration([outcome for outcomes in found for outcome in outcomes], allowed)


def fit_calibration(outcomes: Sequence[tuple[float, bool]], allowed_false_alarms: int) -> Calibration:
    """Each outcome is a candidate's score and whether its word was said."""
    false_alarms = sorted((score for score, said in outcomes if not said), reverse=True)
    threshold = max([0.0, *false_alarms[allowed_false_alarms:][:1]])
    # One made-up outcome of each kind keeps the fit defined on a very small corpus.
    scores, said = zip(*outcomes, (threshold - 1, False), (threshold + 1, True), strict=True)
    curve = LogisticRegression().fit(np.array(scores)[:, None], said)
    return Calibration(threshold, float(curve.coef_[0, 0]), float(curve.intercept_[0]))
