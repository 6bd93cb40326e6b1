"""Save a small data folder in the current format, for tests/site/test_saved_data.py.

    python -m scripts.save_format

Run it once for each format, on the commit that is released. The encoder is left out for its size.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from relatedness.core.storage.manifest import FORMAT
from tests.site.sites import manage, with_settings
from tests.site.test_saved_data import CONTENTS, SAVED
from tests.wikis import TINY, write_dump

FILL = """
from django.contrib.auth.models import User
from relatedness import jobs
from relatedness.core.evaluation.reader import read_pairs
from relatedness.jobs import benchmark
from relatedness.models.datasets import Dataset
owner = User.objects.create_user("owner", password="saved password")
pairs = read_pairs("cat,dog,8\\ncar,road,7\\ncheese,café,4\\ncat,engine,1\\n".encode())
jobs.run_here(benchmark.draft(owner, [Dataset.objects.store(pairs, "Saved", owner)], ["saved"], ["wlm"]))
"""


def main() -> None:
    (folder := SAVED / f"format-{FORMAT}").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir="/tmp") as temporary:
        home, backup = Path(temporary, "home"), Path(temporary, "backup.zip")

        def wikirel(*arguments: str | Path) -> None:
            command = [sys.executable, "-m", "wikirel_site", *arguments]
            subprocess.run(command, env=with_settings({"WIKIREL_HOME": home}), check=True)

        wikirel("ingest", write_dump(Path(temporary, "dump.xml"), TINY), "--name", "saved", "--no-encoder")
        contents = json.loads(manage("shell", "-v0", "-c", FILL + CONTENTS, WIKIREL_HOME=home))
        wikirel("backup", backup)
        with ZipFile(backup) as stored, ZipFile(folder / "backup.zip", "w", ZIP_DEFLATED) as packed:
            for member in stored.namelist():
                packed.writestr(member, stored.read(member))
    (folder / "contents.json").write_text(json.dumps(contents, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
