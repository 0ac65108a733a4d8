import platformdirs
import pytest

from websearch_cli.storage.folders import user_folder


@pytest.mark.parametrize("chosen", [None, "", " ", "/srv/ann", "/srv/ann/", "relative"])
def test_folders_are_where_platformdirs_puts_them(env, chosen):
    env(XDG_CONFIG_HOME=chosen, XDG_CACHE_HOME=chosen, XDG_STATE_HOME=chosen)
    usual = platformdirs.PlatformDirs("wsearch")
    assert list(map(user_folder, ("config", "cache", "state"))) == [
        usual.user_config_dir,
        usual.user_cache_dir,
        usual.user_state_dir,
    ]
