#!/usr/bin/env bash
# Takes every PNG in this folder from the real window, or only those that are named.
# It needs Xvfb, xdotool and ImageMagick.
#
#     xvfb-run -a -s '-screen 0 1600x1000x24' docs/images/screenshot.sh [BINARY [PICTURE…]]
set -euo pipefail
cd "$(dirname "$0")/../.."

binary=${1:-target/release/ethogram}
pictures=("${@:2}")
[ $# -gt 1 ] || pictures=(welcome tour editor machine arena why table drives library)

grab() { import -window "$window" "$@"; }

# Waits until the window stops changing, so that a slow machine takes the same pictures.
settle() {
    local before='' now
    for _ in {1..60}; do
        sleep 0.7
        now=$(grab rgb:- | cksum)
        [ "$now" != "$before" ] || return 0
        before=$now
    done
    echo "The window does not come to rest for $picture.png." >&2
    return 1
}

press() { for key; do xdotool key "$key"; settle; done; }
write() { xdotool type --delay 40 "$1"; settle; }
enter() { for text; do write "$text"; press Return; done; }
search() { for text; do press ctrl+k; enter "$text"; done; }
click() { xdotool mousemove "$1" "$2"; settle; xdotool click 1; settle; }
ticks() { xdotool key --repeat "$1" --repeat-delay 20 F7; settle; }

# WIDTH HEIGHT [PROJECT], with no saved settings.
open() {
    ETHOGRAM_HOME=$home "$binary" "${@:3}" &
    editor=$!
    window=$(timeout 60 xdotool search --sync --onlyvisible --pid "$editor" --name Ethogram | head -1)
    sleep 2
    xdotool windowmove "$window" 0 0 windowsize "$window" "$1" "$2" windowfocus "$window" mousemove 330 2
    sleep 2
    settle
}

welcome() { open 1280 720; }

tour() {
    open 1280 720
    press F1 space
    enter goal 'Eat food'
    press space
    enter consume
    press ctrl+2 Tab Tab Return
    enter 'nearest food'
    press ctrl+1
}

editor() {
    open 1440 900 samples/xman.ethogram.json
    search 'move to nearest food'
    ticks 150
    press ctrl+1 Home
}

machine() {
    open 1280 720
    click 770 630
    ticks 345
    search 'from patrol'
}

arena() {
    open 1280 720 samples/guard.ethogram.json
    search stealth
}

why() {
    open 1280 720 samples/templates/patrol-and-chase.ethogram.json
    ticks 120
    search chase
    press F3
}

table() {
    open 1280 720 samples/xman.ethogram.json
    click 60 486
    press F4
    search "xman’s mind"
    ticks 50
}

drives() {
    open 1600 1000 samples/village.ethogram.json
    ticks 400
}

library() {
    open 1280 720
    press ctrl+n ctrl+l
    write 'hide from enemies'
}

for picture in "${pictures[@]}"; do (
    home=$(mktemp -d)
    trap '[ -z "${editor:-}" ] || kill "$editor"; wait; rm -r "$home"' EXIT
    "$picture"
    xdotool mousemove 330 2
    settle
    grab +dither -colors 255 -strip -define png:compression-level=9 "PNG8:docs/images/$picture.png"
) done
