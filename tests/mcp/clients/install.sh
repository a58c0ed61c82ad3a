#!/bin/sh
# Installs the outside MCP clients that the tests drive. A copy of the pins marks each as done.
set -eu
cd "$(dirname "$0")"
venv=../../../.venv

if ! cmp -s requirements.txt "$venv/mcp1/requirements.txt"; then
    "$venv/bin/python" -m venv --clear "$venv/mcp1"
    "$venv/mcp1/bin/python" -m pip install --quiet --disable-pip-version-check -r requirements.txt
    cp requirements.txt "$venv/mcp1/requirements.txt"
fi

if ! command -v npm >/dev/null; then
    echo "npm is not installed: the tests of the TypeScript clients will be skipped." >&2
elif ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    cp package-lock.json node_modules/.installed
fi
