#!/usr/bin/env bash
# Makes the README's pictures and the icon again. The viewer's screenshot needs Xvfb, xdotool and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
torno=$PWD/target/release/torno
images=$PWD/docs/images
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -r "$work"' EXIT

"$torno" --size 880x440 --shading phong -o "$images/suzanne.png"
"$torno" thumbnail assets/suzanne.obj assets/torno.png

tile=(--size 450x300)
"$torno" lathe '26 + 9 sin(y / 13 + 3.6) + 0.5 cos(y)' --height 100 --wall 2 --steps 300 --material jade \
  "${tile[@]}" -o "$images/lathe.jpg"
"$torno" plot 'cos(3r) / (1 + r^2 / 2)' --base 0.2 --material gold --shading phong "${tile[@]}" -o "$images/plot.jpg"
"$torno" fire --grid 150x105 --cell 3 -o "$images/fire.jpg"
for demo in boxes surfaces; do
  "$torno" demo "$demo" --bare "${tile[@]}" -o "$images/$demo.jpg"
done
"$torno" demo viewports --size 630x420 --bare -o "$images/viewports.jpg"

cd "$work"
printf '%s\n' 8,0 40,0 40,4 34,11 40,18 40,22 30,22 28,14 18,14 16,34 8,34 8,0 > pulley.csv
"$torno" lathe --profile pulley.csv --steps 96 -o pulley.stl
Xvfb -displayfd 3 -screen 0 1100x700x24 3> display &
sleep 2
DISPLAY=":$(cat display)"
export DISPLAY
"$torno" pulley.stl --section 'y<0' --size 1100x700 &
sleep 2
xdotool search --name torno windowfocus mousemove 40 40 key m sleep 1
for pixel in "850 88" "180 257" "685 335" "666 394"; do
  read -r x y <<< "$pixel"
  xdotool mousemove "$x" "$y" sleep 0.3 click 1 sleep 0.5
done
import -window root "$images/viewer.png"
