#!/usr/bin/env bash
# Installs a built Earmark on Linux. usage: install.sh [PREFIX [FOLDER]]
# FOLDER holds the program and its runtime; by default it is the one that this script is in.
set -euo pipefail

prefix=${1:-$HOME/.local}
from=${2:-$(dirname "$0")}
root=${DESTDIR-}$prefix

mkdir -p "$root"/{bin,lib/earmark,share/applications,share/icons/hicolor/256x256/apps}
for item in "$from"/earmark* "$from"/libonnxruntime* "$from"/licences; do
	[ ! -e "$item" ] || cp -R --remove-destination "$item" "$root/lib/earmark/"
done
for program in earmark earmark-cli; do
	[ ! -e "$from/$program" ] || ln -sf "../lib/earmark/$program" "$root/bin/"
done
cp "$from/earmark.png" "$root/share/icons/hicolor/256x256/apps/"
cat >"$root/share/applications/earmark.desktop" <<END
[Desktop Entry]
Type=Application
Name=Earmark
Comment=Count cereal ears in field photos
Exec="$prefix/bin/earmark" %f
Icon=earmark
Categories=Science;Biology;
END
[ -n "${DESTDIR-}" ] || echo "Installed $prefix/bin/earmark, and Earmark in the applications menu"
