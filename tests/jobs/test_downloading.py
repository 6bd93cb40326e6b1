"""Whole ingests by a wiki's name, from a local dump site that behaves as badly as the real one may."""

import bz2
import gzip
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import relatedness
from relatedness import jobs
from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.ingest.download import RemoteFile
from relatedness.core.storage import library
from relatedness.jobs import contact, ingest, sources
from relatedness.models.jobs import Job, State
from tests.ingests import NAME, ended, leftovers, until
from tests.mirror import cut_after, serving_mirror, status
from tests.site.sites import with_settings

FOLDER = "/zoowiki/20260101"
PAGE_PROPS, SITE_INFORMATION = (
    "zoowiki-20260101-page_props.sql.gz",
    "zoowiki-20260101-siteinfo-namespaces.json.gz",
)
COMPANIONS = {
    PAGE_PROPS: b"CREATE TABLE `page_props` (x int);\n"
    b"INSERT INTO `page_props` VALUES (7,'wikibase_item','Q146',NULL);\n-- Dump completed on 2026-01-01\n",
    SITE_INFORMATION: b'{"query": {"namespaces": {"14": {"id": 14, "*": "Shelf"}}}}',
}


@pytest.fixture
def packed(parts):
    """The tiny wiki, with a page id for Cat, and a category that only the site information explains."""
    xml = [part.read_bytes().replace(b"[[Category:Transport", b"[[Shelf:Transport") for part in parts]
    return [bz2.compress(part.replace(b"Cat</title>", b"Cat</title><id>7</id>")) for part in xml]


@pytest.fixture
def mirror(packed, settings, library_of_one_test):
    with serving_mirror() as mirror:
        files = {f"zoowiki-20260101-pages-articles{n}.xml.bz2": data for n, data in enumerate(packed, 1)}
        mirror.publish("zoowiki", "20260101", files)
        for job, name in [("pagepropstable", PAGE_PROPS), ("namespaces", SITE_INFORMATION)]:
            mirror.publish("zoowiki", "20260101", {name: gzip.compress(COMPANIONS[name])}, job=job)
        settings.DUMP_MIRROR = mirror.url
        yield mirror
    (home() / contact.FILE).unlink(missing_ok=True)


def download():
    return ingest.draft(NAME, sources.from_mirror("zoowiki"), links_only=True)


def assert_is_whole_and_informed(name=NAME):
    index = library.open_index(name)
    # Its page_props name no disambiguation page, and Shelf:Transport is no wanted term.
    assert (index.manifest.articles, index.manifest.wanted) == (17, 1)
    assert relatedness.open(name).senses("Q146")[0].title == "Cat"


def test_the_workers_get_past_throttling_and_cuts(mirror, workers):
    part = f"{FOLDER}/zoowiki-20260101-pages-articles2.xml.bz2"
    mirror.faults[part] = [cut_after(100), status(429, Retry_After=2), status(503), cut_after(100)]
    job = jobs.submit(download())
    until(lambda: job.steps.filter(stage__contains="asked for a wait of 2 s (stage 1 of").exists())
    assert ended(job).state == State.DONE
    assert_is_whole_and_informed()
    assert len(mirror.asked_for(f"{FOLDER}/{PAGE_PROPS}")) == 1
    assert not leftovers()


def test_a_waiting_job_can_be_cancelled_and_retried(mirror, workers):
    mirror.faults[f"{FOLDER}/{PAGE_PROPS}"] = [status(429, Retry_After=3000)]
    job = jobs.submit(download())
    until(lambda: job.steps.filter(stage__startswith="Waiting").exists())
    jobs.cancel(job)
    assert ended(job).state == State.CANCELLED
    jobs.retry(job)
    assert ended(job).state == State.DONE


def test_the_stages_are_numbered_and_the_files_stay_for_another_ingest(mirror):
    stages = []
    jobs.run_here(download(), lambda stage, *_: stages.append(stage))
    numbers = [re.fullmatch(r".* \(stage (\d+) of (\d+)\)", stage).groups() for stage in stages]
    (count,) = {count for _, count in numbers}
    building = [int(number) for number, _ in numbers if int(number) > 2]
    assert (numbers[0][0], numbers[-1][0], building) == ("1", count, sorted(building))

    (whole, paths), *single = sources.dumps_on_offer().items()
    assert (whole, len(single)) == ("zoowiki-20260101-pages-articles*.xml.bz2 and its companions", 5)
    jobs.run_here(ingest.draft("again", sources.files(reversed(paths)), links_only=True))
    assert_is_whole_and_informed("again")
    with pytest.raises(Refusal, match="only accompanies a dump"):
        ingest.draft(NAME, sources.files(paths[-2:]))


def test_the_exports_stand_in(mirror, packed):
    mirror.files = {}
    mirror.export(
        "zoowiki", "2026-01-01", {f"zoowiki-2026-01-01-p{n}p{n}.xml.bz2": packed[n] for n in range(3)}
    )
    assert jobs.run_here(download()).result["articles"] == 16
    assert relatedness.open(NAME).senses("Tiger")


def test_commands_side_by_side_open_at_most_two_connections(mirror, wikirel):
    def load(name):
        folder = {"WIKIREL_DUMPS": home() / "dumps" / name, "WIKIREL_DUMP_MIRROR": mirror.url}
        return json.loads(
            wikirel("ingest", "Zoowiki", "--name", name, "--links-only", "--json", **folder).stdout
        )

    mirror.delay = 0.5
    with ThreadPoolExecutor(3) as pool:
        assert [loaded["articles"] for loaded in pool.map(load, "abc")] == [17] * 3
    assert mirror.most_open <= 2


def test_a_script_is_told_of_the_setting_and_a_terminal_is_asked_once(mirror, wikirel):
    mirror.wants_contact, arguments = True, ["ingest", "zoowiki", "--links-only"]
    refused = wikirel(*arguments, input="", check=False, WIKIREL_DUMP_MIRROR=mirror.url)
    assert (refused.returncode, "WIKIREL_CONTACT" in refused.stderr) == (1, True)

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"nobody\nme@example.org\n")
    command, environment = (
        [sys.executable, "-m", "wikirel_site", *arguments],
        {"WIKIREL_DUMP_MIRROR": mirror.url},
    )
    asked = subprocess.run(
        command, stdin=terminal, env=with_settings(environment), capture_output=True, text=True
    )
    assert (asked.returncode, asked.stderr.count("Your e-mail or web address")) == (0, 2)
    wikirel(*arguments, input="", **environment)
    wikirel(*arguments, input="", WIKIREL_CONTACT="lab@example.org", **environment)
    assert mirror.requests[-1].agent.endswith("(lab@example.org)")


def test_wikimedia_needs_a_contact_before_it_is_asked_at_all(settings):
    settings.DUMP_MIRROR = "https://dumps.wikimedia.org"
    with pytest.raises(Refusal, match="set WIKIREL_CONTACT"):
        contact.required()


def test_a_download_that_cannot_fit_is_refused_before_it_starts(settings, library_of_one_test):
    remote = RemoteFile("zoowiki/20260101/zoo.xml.bz2", shutil.disk_usage(home()).free // 2, "sha1", "0")
    with pytest.raises(Refusal, match="not enough disk space"):
        jobs.submit(ingest.draft(NAME, [sources.Source(settings.DUMPS_FOLDER / remote.name, remote)]))
    assert not Job.objects.active()
