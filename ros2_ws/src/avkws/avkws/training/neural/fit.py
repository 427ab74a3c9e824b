"""Fine-tunes the network, with a checkpoint to resume from."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from tqdm import trange

from avkws.audio.encoder import STEP_FRAMES
from avkws.audio.log_mel import BANDS
from avkws.files import write_whole
from avkws.training.neural.examples import Batch, Examples
from avkws.training.neural.learner import LOSSES, Learner
from avkws.training.neural.network import HISTORY_STEPS, Layer
from avkws.training.neural.optimiser import Optimiser
from avkws.training.neural.surroundings import Surroundings

SCENE_FRAMES = 4 * HISTORY_STEPS * STEP_FRAMES
PARTS, SCENES_PER_PART = 2, 10  # each part of a batch has a core to itself, which beats sharing every product
DRAWN_SCENES = 60  # those that are not heard lend their words as rivals
PEAK_RATE, WARM_UP_STEPS = 4e-4, 50
CHECKPOINT_STEPS = 100


class Lesson(NamedTuple):
    examples: Examples
    steps: int
    whole_word_weight: float  # against the other losses; few frames name a whole word


def fit(learner: Learner, lessons: Sequence[Lesson], surroundings: Surroundings, checkpoint: Path) -> None:
    torch.set_num_threads(1)
    learner.to(device := surroundings.device)
    plan = [lesson for lesson in lessons for _ in range(lesson.steps)]
    steps = len(plan)

    def parts_of(step: int) -> list[Batch]:
        examples = plan[step].examples
        batch = examples.batch(examples.scenes(DRAWN_SCENES, SCENE_FRAMES, step))
        *by_scene, places, counts = (field.to(device) for field in batch)
        parts = zip(*(field.split(SCENES_PER_PART)[:PARTS] for field in by_scene), strict=True)
        return [Batch._make([*part, places, counts]) for part in parts]

    if not checkpoint.exists():
        learner.start(surroundings.hear((first := parts_of(0)[0]).cues), first)
    modules = {name: module for name, module in learner.named_modules() if list(module.parameters(recurse=False))}
    optimisers = {name: Optimiser(module) for name, module in modules.items()}
    done = _resume(learner, optimisers, checkpoint) if checkpoint.exists() else 0
    parameters = list(learner.parameters())

    def gradients(step: int, part: Batch) -> tuple[Tensor, tuple[Tensor, ...]]:
        losses = learner.losses(_masked(surroundings.hear(part.cues)), part)
        loss = losses[:-1].sum() + plan[step].whole_word_weight * losses[-1]
        return losses.detach(), torch.autograd.grad(loss, parameters)

    def update(step: int, name: str) -> None:
        rate = PEAK_RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        optimisers[name].step(step, _pace(name, modules[name]) * rate)

    average = torch.zeros(len(LOSSES), device=device)
    bar = trange(done, steps, desc="Fine-tuning", total=steps, initial=done, mininterval=10)
    with ThreadPoolExecutor(PARTS) as pool, bar:
        for step in bar:
            torch.manual_seed(step)
            losses, parts = zip(*pool.map(partial(gradients, step), parts_of(step)), strict=True)
            for parameter, first_share, *shares in zip(parameters, *parts, strict=True):
                parameter.grad = sum(shares, first_share)
            list(pool.map(partial(update, step), modules))
            average.lerp_(torch.stack(losses).mean(0), max(0.02, 1 / (step - done + 1)))
            bar.set_postfix(dict(zip(LOSSES, average.tolist(), strict=True)), refresh=False)
            if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
                states = {key: state[field] for key, state, field in _optimiser_states(optimisers)}
                write_whole(checkpoint, save({**learner.state_dict(), **states, "done": torch.tensor(step + 1)}))
    for optimiser in optimisers.values():
        optimiser.release()


def _pace(name: str, module: nn.Module) -> float:
    """What Whisper lacks must be learnt faster."""
    if isinstance(module, Layer):
        return 10
    return 8 if name.startswith("speller") else 4 if name.endswith("embedding") else 1.5 if ".head." in name else 1


def _masked(mels: Tensor) -> Tensor:
    """Hides a few bands, so that no one of them is relied on."""
    firsts = torch.randint(BANDS, (2, len(mels), 1, 1), device=mels.device)
    bands = torch.arange(BANDS, device=mels.device)
    is_hidden = (bands >= firsts) & (bands < firsts + torch.randint_like(firsts, -8, 12))
    return torch.where(is_hidden.any(0), mels.mean((1, 2), keepdim=True), mels)


def _optimiser_states(optimisers: dict[str, Optimiser]) -> Iterator[tuple[str, dict[str, Tensor], str]]:
    """Each tensor's name in a checkpoint, the dictionary that holds it, and its key there."""
    for module, optimiser in optimisers.items():
        for name, part in optimiser.parts.items():
            yield from ((f"{module}/{name}/{field}", part.state, field) for field in part.state)


def _resume(learner: Learner, optimisers: dict[str, Optimiser], checkpoint: Path) -> int:
    stored = load_file(checkpoint)
    learner.load_state_dict({name: stored[name] for name in learner.state_dict()})
    for key, state, field in _optimiser_states(optimisers):
        state[field].copy_(stored[key])
    return int(stored["done"])
