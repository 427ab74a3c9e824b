#!/usr/bin/env bash
# Trains the bundled `default` model: see docs/default-model.md. Run it again to resume.
# Usage: tools/train_default_model.sh DATA_FOLDER EXTRA_FOLDER [more options for the sound]
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
data=${1:?give the folder that holds commands, librispeech, speechocean, grid and noise}
extra=${2:?give the folder that holds librispeech.jsonl, commonvoice.jsonl, commonvoice1.jsonl, noise.jsonl and lombard.jsonl}
work=$root/build/default-model

export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1  # the recipe shares out the cores itself
# Keeps freed memory, which glibc would otherwise hand back and fault in again at every step.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TOP_PAD_=268435456
# The first noise is given twice, to be drawn twice as often.
python -m avkws.training.neural \
  --speech "$data/commands/train.jsonl" --speech "$data/librispeech/train.jsonl" \
  --speech "$data/speechocean/train.jsonl" --scripted "$data/grid/train.jsonl" \
  --speech "$extra/librispeech.jsonl" --speech "$extra/commonvoice.jsonl" --speech "$extra/commonvoice1.jsonl" \
  --noise "$data/noise/train.jsonl" --noise "$data/noise/train.jsonl" --noise "$extra/noise.jsonl" \
  --leave-out computer,computers,jarvis,view,glass,alexa,snowboy,smart,mirror \
  --work "$work/sound" --output "$work/sound-model" "${@:3}"
python -m avkws.training.visual --model "$work/sound-model" \
  --faces "$data/grid/train.jsonl" --silent "$extra/lombard.jsonl" --talk "$data/librispeech/train.jsonl" \
  --work "$work/lips" --output "$root/ros2_ws/src/avkws/avkws/models/default"
