#!/usr/bin/env bash
# Builds libjpeg-turbo for Windows into a folder, from the distribution's source package.
set -euo pipefail

prefix=$1
[ ! -e "$prefix/lib/libturbojpeg.a" ] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "Building libjpeg-turbo for Windows"
mkdir -p sources lists/partial
for file in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
	[ ! -e "$file" ] || sed 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"sources/$(basename "$file")"
done
# Lists of its own leave the system's as they are, and need no root.
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources" -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" source --download-only libjpeg-turbo >/dev/null
tar xf libjpeg-turbo_*.orig.tar.?z
cmake -S libjpeg-turbo-*/ -B build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \
	-DENABLE_SHARED=OFF -DREQUIRE_SIMD=ON -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR="$prefix/lib" -Wno-dev >/dev/null
cmake --build build --parallel "$(nproc)" --target install >/dev/null
