#!/bin/sh
# Install kefu, with PostgreSQL's driver and the tested versions, into a new virtual environment: install.sh FOLDER
set -eu
python3 -m venv "$1"
"$1/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check uv
"$1/bin/uv" pip install --quiet --python "$1/bin/python" --constraints constraints.txt '.[postgres]'
"$1/bin/pip" uninstall --quiet --yes uv
