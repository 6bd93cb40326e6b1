"""How much one request may ask for. docs/limits.md lists these for users."""

from relatedness.core.errors import TooLarge

MB = 1 << 20

TERM_CHARACTERS = 500
TEXT_CHARACTERS = 100_000
LINKED_CHARACTERS = 50_000_000  # in one text, for the linker in the shell and in Python
LINKED_TEXTS, LINKED_AT_ONCE = 10_000, 1_000_000  # texts and characters in one request
BATCH_PAIRS = 10_000
MATRIX_TERMS = 500
MATRIX_CELLS = 100_000_000
LIST_ITEMS = 10_000
LIST_CHARACTERS = 1_000_000
EMBEDDED_ITEMS = 1_000
PAIRED_REQUEST_CHARACTERS = 20_000_000
CLOSEST_PAIRS = 1_000
GROUPS = 1_000
RELATED_TERMS = 1_000
EXPANDED_TERMS = 20
PATHS = 100
ADDRESS_BYTES = 64_000  # two of the longest terms take 12,000 once they are quoted

DATASET_BYTES = 50 * MB
DATASET_ROWS = 1_000_000
DATASET_COLUMNS = 2_000
DATASET_CELLS = 5_000_000
DATASET_LINE_CHARACTERS = 1_000_000
PAIRED_CHARACTERS = 200_000_000  # of documents that a matrix pairs with each other
WORKBOOK_MEMORY_BYTES = 768 * MB
WORKBOOK_SECONDS = 30

BATCH_RUNS = 100
RUN_ROWS = 40
SYSTEM_NAME = 60
VECTOR_DIMENSIONS = 20_000
VECTOR_VALUES = 250_000_000  # of the words that the datasets need
VECTOR_UPLOAD_BYTES = 2048 * MB
VECTOR_UNPACKED_BYTES = 6144 * MB
SEED = 2**31 - 1

DUMP_UPLOAD_BYTES = 4096 * MB
DUMP_PAGE_BYTES = 64 * MB


def check(amount: int, limit: int, what: str) -> None:
    """Refuse an amount past its limit.

    >>> check(501, MATRIX_TERMS, "terms in a matrix")
    Traceback (most recent call last):
    relatedness.core.errors.TooLarge: Too many terms in a matrix: 501, and the limit is 500.
    """
    if amount > limit:
        raise TooLarge(f"Too many {what}: {amount:,}, and the limit is {limit:,}.")
