"""python -m avkws.training.visual"""

import argparse
from dataclasses import replace
from pathlib import Path

from avkws.model_store import read_model, save_model
from avkws.training.neural.workplace import options_with_folders
from avkws.training.visual.recipe import FOLDS, STEPS, Recipe
from avkws.typed.model import PhoneModel
from avkws.vision.trackers import TRACKERS


def main() -> None:
    parser = argparse.ArgumentParser("python -m avkws.training.visual", description="Train a model's lips and fusion.")
    add = parser.add_argument
    add("--model", required=True, help="a model for typed words, whose hearing is kept")
    add("--faces", type=Path, required=True, metavar="MANIFEST", help="videos with sound and text")
    add("--silent", type=Path, action="append", default=[], metavar="MANIFEST", help="videos with times of phones")
    add("--talk", type=Path, required=True, metavar="MANIFEST", help="other speech, to make babble from")
    add("--landmarks", choices=list(TRACKERS), default="mediapipe", help="(default: %(default)s)")
    add("--steps", type=int, default=STEPS, help="(default: %(default)s)")
    options = options_with_folders(parser)
    if not isinstance(sound := read_model(options.model), PhoneModel):
        parser.error(f"{options.model} is no model for typed words")
    recipe = Recipe(sound, options.faces, options.talk, options.work, options.landmarks, options.steps, options.silent)
    save_model(model := recipe.model(), options.output)
    for fold in range(FOLDS):  # for measuring words that the lips were not trained on
        save_model(replace(recipe.fold_model(fold), trust=model.trust), options.work / f"fold-{fold}")
        (options.work / f"fold-{fold}" / "new-words.txt").write_text("\n".join(recipe.new_words(fold)))


if __name__ == "__main__":
    main()
