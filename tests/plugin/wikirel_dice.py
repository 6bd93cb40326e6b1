"""A plug-in for the tests, with one sound measure and one that raises."""


def dice(wiki, pairs):
    def shared(a, b):
        return wiki.shared_links(a, b).count

    for a, b in pairs:
        if wiki.senses(a) and wiki.senses(b):
            yield 2 * shared(a, b) / max(shared(a, a) + shared(b, b), 1)
        else:
            yield None


def broken(wiki, pairs):
    raise RuntimeError("out of order")
