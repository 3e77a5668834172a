#!/bin/sh
# Fits the two bundled models to the public measurements, and builds them into the program.
# Arguments go to `data fetch`: give `--from DIR` to use a local copy of the tables.
set -eu
cd "$(dirname "$0")/.."
./run.sh data fetch "$@"
./run.sh train --with-public --method paper --output models/paper.model --overwrite
./run.sh train --with-public --output models/default.model --overwrite
./run.sh predict Zr55Cu30Al10Ni5
