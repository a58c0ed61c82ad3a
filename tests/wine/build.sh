#!/bin/sh
# Builds a Windows Python with our dependencies in build/wine/python, for tests/wine/python to run.
# It needs Wine, mingw, micromamba and uv.
set -eu
cd "$(dirname "$0")/../.."
built=build/wine/python

[ -f $built/python.exe ] ||
  micromamba create --quiet --yes --platform win-64 --prefix "$PWD/$built" --channel conda-forge python=3.12
rm -rf $built/lib # Linux's place for pip, which Windows cannot tell from Lib.
if [ -f $built/DLLs/_wmi.pyd ]; then # It crashes Wine 8, and `platform` does without it.
  mkdir -p $built/set-aside
  mv $built/DLLs/_wmi.pyd $built/set-aside
fi
[ -f $built/bcryptprimitives.dll ] ||
  x86_64-w64-mingw32-gcc -shared -o $built/bcryptprimitives.dll tests/wine/bcryptprimitives.c

# Unlike pip, uv reads the markers of requirements as the other platform would.
python -c "
import tomllib
project = tomllib.load(open('pyproject.toml', 'rb'))
print(*project['tool']['hatch']['metadata']['hooks']['custom']['dependencies'], sep='\n')
" | uv pip install --quiet --only-binary :all: --python-platform windows --python-version 3.12 \
  --target $built/Lib/site-packages --constraints constraints.txt --requirements - \
  ipykernel pip pytest pytest-asyncio pytest-timeout "$@"
