#!/usr/bin/env bash
# Puts ONNX Runtime's shared library for GOOS in a folder (bin/), from Microsoft's npm package.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=${1:-bin}
package=onnxruntime-node@1.31.1
checksum=d7a3de2b1bba92614abc74af909cc0ba4f4dd5347735418794edeb58cfef2d22

case "$(go env GOOS)/$(go env GOARCH)" in
linux/amd64) files='linux/x64/libonnxruntime.so.1' ;;
linux/arm64) files='linux/arm64/libonnxruntime.so.1' ;;
darwin/arm64) files='darwin/arm64/libonnxruntime.1.dylib' ;;
windows/amd64) files='win32/x64/onnxruntime.dll win32/x64/DirectML.dll win32/x64/dxcompiler.dll' ;;
*)
	echo "$package has no build for this system. Labelling by hand works without it; see docs/install.md." >&2
	exit 0
	;;
esac
[ -e "$folder/$(basename "${files%% *}")" ] && exit 0

scripts/packages.sh npm
echo "Fetching ONNX Runtime ($package, 115 MB)"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
archive=$work/$(cd "$work" && npm pack --silent --ignore-scripts "$package")
actual=$({ sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive"; } | cut -d' ' -f1)
if [ "$actual" != "$checksum" ]; then
	echo "$package has checksum $actual, not $checksum; it was not installed." >&2
	exit 1
fi
mkdir -p "$folder"
for file in $files; do
	tar -xzf "$archive" -C "$work" "package/bin/napi-v6/$file"
	mv "$work/package/bin/napi-v6/$file" "$folder/"
done
