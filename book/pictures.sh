#!/usr/bin/env bash
# Draws the gallery's pictures with the `ppartc` that is on the path.
set -euo pipefail
cd "$(dirname "$0")/.."

for effect in examples/gallery/*.peffect; do
    name=$(basename "$effect" .peffect)
    case $name in
        explosion | shockwave) moment=(--time 0.28) ;;
        healing | debris) moment=(--time 0.95) ;;
        confetti | missile) moment=(--time 1.2) ;;
        lightning | sword_slash) moment=(--time 0.27) ;;
        magic_circle | portal) moment=(--time 2) ;;
        logo) moment=(--time 1.5) ;;
        coins | finale) moment=(--time 0.7) ;;
        *) moment=() ;;
    esac
    ppartc render "$effect" "${moment[@]}" --no-grid --width 288 --height 180 -o "book/src/pictures/$name.png"
done
