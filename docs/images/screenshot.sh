#!/usr/bin/env bash
# Takes editor.png from the real window. It needs Xvfb, xdotool and ImageMagick.
#
#     xvfb-run -a -s '-screen 0 1600x960x24' docs/images/screenshot.sh [BINARY]
set -euo pipefail
cd "$(dirname "$0")/../.."

ETHOGRAM_HOME=$(mktemp -d)
export ETHOGRAM_HOME
"${1:-target/release/ethogram}" samples/xman.ethogram.json &
editor=$!
trap 'kill "$editor"; rm -r "$ETHOGRAM_HOME"' EXIT

press() { xdotool key "$1"; sleep 1; }
search() { press ctrl+k; xdotool type --delay 50 "$1"; sleep 1; press Return; }

window=$(timeout 60 xdotool search --sync --onlyvisible --name Ethogram | head -1)
sleep 3
xdotool windowmove "$window" 0 0 windowsize "$window" 1600 960 windowfocus "$window" mousemove 100 900
sleep 3
search 'move to nearest'
search 'execution orders'
press ctrl+1
press Home
xdotool key --repeat "${TICKS:-150}" --repeat-delay 30 F7
sleep 3
import -window root -strip docs/images/editor.png
