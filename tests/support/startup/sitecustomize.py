"""Every Python that the tests start runs this first. Starting is most of what those do."""

import gc
import os
import sys

# Imports make no garbage, yet looking for it takes a fifth of their time.
gc.set_threshold(50_000)
# Both are optional and slow to load: jsonschema's grammar of IRIs, and the kernel's debugger.
sys.modules.update(rfc3987_syntax=None, debugpy=None)

if os.environ.get("LIKE_MACOS"):
    import like_macos  # noqa: F401
