#!/bin/sh
# Fits the bundled models to the public measurements and the Cu-Zr study, and builds them into the program.
# Arguments go to `data fetch`: give `--from DIR` to use a local copy of the tables.
set -eu
cd "$(dirname "$0")/.."
./run.sh data fetch "$@"
./run.sh train --with-public --method paper --output models/paper.model --overwrite
./run.sh train --with-public --output models/default.model --overwrite
./run.sh predict Zr55Cu30Al10Ni5
./run.sh regress studies/cu-zr/samples.csv --output models/plasticity.json --overwrite \
  --predictors Cu_at_percent,temperature_K,youngs_modulus_GPa,poisson_ratio
./run.sh plasticity --cu 50 --temperature 300 --youngs-modulus 45 --poisson-ratio 0.42
