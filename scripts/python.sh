#!/usr/bin/env bash
# Makes .tools/python, with PyTorch and what the Python tests need. The app itself needs none of it.
set -euo pipefail
cd "$(dirname "$0")/.."

env=$PWD/.tools/python
rm -rf "$env"
if command -v micromamba >/dev/null; then
	echo "Installing Python and PyTorch's CPU build with micromamba"
	micromamba create -y -q -p "$env" -c conda-forge python=3.11 'pytorch=2.13.*=cpu*' 'torchvision=*=cpu*' pip
else
	scripts/packages.sh python
	echo "Installing PyTorch with pip (several GB; with micromamba installed it is far less)"
	python3 -m venv "$env"
	"$env/bin/python" -m pip install -q 'torch==2.13.*' torchvision
fi
echo "Installing the Python test tools"
"$env/bin/python" -m pip install -q --disable-pip-version-check -r scripts/requirements.txt
touch "$env/ready"
