import os
import tempfile
from types import SimpleNamespace

from websearch_cli.cli.main import main


def test_a_folder_without_write_rights_fails_at_once_on_windows(monkeypatch, capsys):
    """There, Python 3.11's `tempfile` takes a refusal for a name in use, and tries the next."""
    refused, real_open = [], os.open

    def refuse_new_files(path, flags, *mode, **options):
        if flags & os.O_EXCL:
            refused.append(path)
            raise PermissionError(13, "Access is denied")
        return real_open(path, flags, *mode, **options)

    assert main(["config", "set", "country", "de"]) == 0
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse_new_files)
        patch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        assert main(["config", "set", "country", "fr"]) == 2
    assert len(refused) < 5
    main(["config", "get", "country"])
    out, err = capsys.readouterr()
    assert (out, "Access is denied" in err) == ("de\n", True)
