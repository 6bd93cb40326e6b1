"""What the wiki itself calls each article: its page id, Wikidata id and short description."""

from bisect import bisect_left
from typing import NamedTuple

from relatedness.core.arrays.kernels import Array, Ids
from relatedness.core.arrays.strings import Strings


class PageFacts(NamedTuple):
    """By article. A number is 0, and a description empty, where the dump and its page_props say nothing."""

    page_ids: Array
    items: Ids  # the number in the Wikidata id
    by_item: Ids  # the articles, in the order of their items
    descriptions: Strings

    def wikidata(self, term: int) -> str | None:
        return f"Q{self.items[term]}" if 0 <= term < len(self.items) and self.items[term] else None

    def description(self, term: int) -> str:
        return self.descriptions.text(term) if 0 <= term < self.descriptions.size else ""

    def article_of(self, wikidata: str) -> int:
        """The article with an id such as "Q42", or -1."""
        item = int(wikidata[1:])
        place = bisect_left(self.by_item, item, key=self.items.__getitem__)
        found = place < len(self.by_item) and self.items[self.by_item[place]] == item
        return int(self.by_item[place]) if found else -1
