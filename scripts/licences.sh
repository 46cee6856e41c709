#!/usr/bin/env bash
# Gathers into a folder the licences of everything in a package for GOOS. usage: licences.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."

out=$1
mkdir -p "$out"
cp LICENSE "$out/earmark.txt"
cp scripts/notices.txt "$out/NOTICES.txt"
cp "$(go env GOROOT)/LICENSE" "$out/go.txt" 2>/dev/null || cp /usr/share/doc/golang-*-go/copyright "$out/go.txt"
for file in /usr/share/doc/libturbojpeg0/copyright /opt/homebrew/opt/jpeg-turbo/LICENSE.md; do
	[ ! -e $file ] || cp $file "$out/libjpeg-turbo.txt"
done
for name in LGPL-3 GPL-3; do
	[ ! -e /usr/share/common-licenses/$name ] || cp /usr/share/common-licenses/$name "$out/$name.txt"
done

CGO_ENABLED=1 go list -tags nodynamic -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/earmark | sort -u |
	while read -r module version folder; do
		find "$folder" -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' | sort | while read -r file; do
			printf '\n==== %s %s: %s ====\n\n' "$module" "$version" "${file#"$folder"/}"
			cat "$file"
		done
	done >"$out/go-modules.txt"

# The runtime's npm package has no licence files; its Python package does.
notices=.tools/onnxruntime-notices
if [ ! -e $notices/onnxruntime/ThirdPartyNotices.txt ]; then
	python3 -m pip download -q --disable-pip-version-check --no-deps --only-binary :all: --python-version 3.13 -d $notices 'onnxruntime==1.31.*'
	unzip -qo $notices/*.whl onnxruntime/LICENSE onnxruntime/ThirdPartyNotices.txt -d $notices
fi
cat $notices/onnxruntime/{LICENSE,ThirdPartyNotices.txt} >"$out/onnxruntime.txt"
