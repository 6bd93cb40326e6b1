"""Load well-known sets as public datasets."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.catalogue import CATALOGUE, DATA, Published
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.ingest.download import PAGE_PATIENCE_SECONDS, Downloader, RemoteFile
from relatedness.models.datasets import Dataset


def load(key: str) -> Dataset:
    if key not in CATALOGUE:
        raise NotFound(f"The catalogue has only these sets: {', '.join(CATALOGUE)}.")
    if loaded := Dataset.objects.public().filter(key=key, owner=None).first():
        return loaded
    published = CATALOGUE[key]
    judgements = _download(published) if published.files else read_pairs(DATA / f"{key}.tsv")
    return Dataset.objects.store_once(judgements, published.name, shared=True)


def load_bundled() -> list[Dataset]:
    return [load(key) for key, published in CATALOGUE.items() if not published.files]


def _download(published: Published) -> Judgements:
    site = Downloader(settings.CATALOGUE_URL, patience=PAGE_PATIENCE_SECONDS)
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in published.filenames]
        try:
            for (path, sha256), target in zip(published.files.items(), paths, strict=True):
                site.download(RemoteFile(path, 0, "sha256", sha256), target, Path(folder, "growing"))
        except Refusal as error:
            instead = f"upload {' with '.join(published.filenames)} instead"
            raise Refusal(f"{published.name} could not be downloaded: {instead}. {error}") from error
        pairs, *gold = paths
        return read_pairs(pairs, gold=gold[0] if gold else None)
