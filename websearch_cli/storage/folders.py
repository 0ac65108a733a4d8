"""Where the user's files are kept."""

import os
import sys
from typing import Literal

_XDG_DEFAULTS = {"config": "~/.config", "cache": "~/.cache", "state": "~/.local/state"}


def user_folder(kind: Literal["config", "cache", "state"]) -> str:
    # platformdirs gives the same answer on Linux, but importing it is 3% of a cache hit.
    if sys.platform == "linux":
        chosen = os.environ.get(f"XDG_{kind.upper()}_HOME", "").strip()
        base = chosen if os.path.isabs(chosen) else os.path.expanduser(_XDG_DEFAULTS[kind])
        return os.path.join(base, "wsearch")
    from platformdirs import user_cache_dir, user_config_dir, user_state_dir

    finders = {"config": user_config_dir, "cache": user_cache_dir, "state": user_state_dir}
    return finders[kind]("wsearch")
