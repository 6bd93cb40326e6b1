"""Load well-known sets as public datasets."""

from relatedness.core.errors import NotFound
from relatedness.core.evaluation.catalogue import CATALOGUE
from relatedness.models.datasets import Dataset


def load(key: str) -> Dataset:
    if key not in CATALOGUE:
        raise NotFound(f"The catalogue has only these sets: {', '.join(CATALOGUE)}.")
    if loaded := Dataset.objects.public().filter(key=key, owner=None).first():
        return loaded
    return Dataset.objects.store_once(CATALOGUE[key].read(), CATALOGUE[key].name, shared=True)


def load_bundled() -> list[Dataset]:
    return [load(key) for key, published in CATALOGUE.items() if not published.files]
