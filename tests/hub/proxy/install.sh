#!/bin/sh
# Installs the proxy of the Hub that the tests start. A copy of the pins marks it as done.
set -eu
cd "$(dirname "$0")"

if command -v npm >/dev/null && ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    cp package-lock.json node_modules/.installed
fi
