import os
import tempfile
from types import SimpleNamespace

import pytest


@pytest.mark.parametrize("command", ["q -o closed/results.csv", "config set country de"])
def test_a_folder_without_write_rights_fails_at_once_on_windows(
    wsearch, web, env, monkeypatch, command
):
    """There, Python 3.11's `tempfile` takes a refusal for a name in use, and tries the next."""
    refused, real_open = [], os.open

    def refuse_new_files(path, flags, *mode, **options):
        if flags & os.O_CREAT and "closed" in os.fspath(path).split(os.sep):
            refused.append(path)
            raise PermissionError(13, "Access is denied")
        return real_open(path, flags, *mode, **options)

    os.mkdir("closed")
    env(WSEARCH_CONFIG="closed/config.toml")
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse_new_files)
        patch.setattr(
            tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt", "O_TEMPORARY": 0})
        )
        run = wsearch(*command.split())
    assert (run.code, web.seen, len(refused) < 5) == (2, [], True)
    assert "Cannot write" in run.err
