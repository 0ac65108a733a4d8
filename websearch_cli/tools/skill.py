"""Installing the skill where Pi, Codex, opencode and Claude Code look for it."""

import os
from hashlib import sha256
from pathlib import Path

from ..errors import WsearchError

# Beside each copy: the hash of what was installed, which tells an old copy from an edited one.
_RECEIPT = ".installed-sha256"


def skill_text() -> str:
    return Path(__file__).with_name("SKILL.md").read_text("utf-8")


def targets(*, project: bool) -> list[Path]:
    root = Path.cwd() if project else Path.home()
    moved = None if project else os.environ.get("CLAUDE_CONFIG_DIR")
    claude = Path(moved).expanduser() if moved else root / ".claude"
    return [folder / "skills/wsearch/SKILL.md" for folder in (root / ".agents", claude)]


def install(target: Path, *, force: bool) -> bool:
    """Write the skill, or return False if that would overwrite someone's edits."""
    skill, receipt = skill_text().encode(), target.with_name(_RECEIPT)
    try:
        if target.exists() and not force:
            present = target.read_bytes().replace(b"\r\n", b"\n")
            untouched = receipt.exists() and receipt.read_bytes() == _fingerprint(present)
            if present != skill and not untouched:
                return False
        target.parent.mkdir(parents=True, exist_ok=True)
        for path, data in ((target, skill), (receipt, _fingerprint(skill))):
            path.unlink(missing_ok=True)  # In someone else's repository it could be a link.
            path.write_bytes(data)
    except OSError as error:
        raise WsearchError(
            "config",
            f"Cannot write {target}: {error.strerror}.",
            "Check the folder's permissions, or save the output of `wsearch skill show` yourself.",
        ) from None
    return True


def _fingerprint(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()
