"""Where the data folder is."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    if chosen := os.environ.get("WIKIREL_HOME"):
        return Path(chosen).expanduser().absolute()
    # PostgreSQL runs as an unprivileged user, who cannot enter root's home.
    if os.geteuid() == 0:
        return platformdirs.site_data_path("wikirel")
    return platformdirs.user_data_path("wikirel")
