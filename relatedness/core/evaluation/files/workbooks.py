"""Spreadsheets: .xlsx, .xls and .ods."""

import json
import subprocess
import sys
from pathlib import Path

from relatedness.core import limits
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.evaluation.files.decoding import printable, quoted
from relatedness.core.evaluation.files.grid import Grid, Row, shape
from relatedness.core.evaluation.files.options import Question

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNPACKER = Path(__file__).with_name("unpack_workbook.py")
_GLANCED_ROWS = 50


def read_workbook(data: bytes, sheet: str | None) -> Grid:
    sheets = _unpack(data)
    if sheet and sheet not in sheets:
        raise Question(f"There is no sheet {quoted(sheet)}", "sheet", {name: name for name in sheets})
    with_pairs = [name for name, rows in sheets.items() if _holds_pairs(rows[:_GLANCED_ROWS])]
    found = [sheet] if sheet else with_pairs
    if len(found) > 1:
        raise Question("Several sheets hold pairs", "sheet", {name: name for name in found})
    name = max(found or sheets, key=lambda name: len(sheets[name]))
    rows = ([printable(cell).strip() for cell in row] for row in sheets[name])
    return Grid.of(enumerate(rows, 1), sheet=name, sheets=list(sheets))


def _unpack(data: bytes) -> dict[str, list[Row]]:
    memory, seconds = limits.WORKBOOK_MEMORY_BYTES, limits.WORKBOOK_SECONDS
    command = [sys.executable, "-P", str(_UNPACKER), str(memory)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=True, timeout=seconds)
    except subprocess.SubprocessError as error:
        allowed = f"the limit of {memory // limits.MB} MB and {seconds} seconds"
        raise TooLarge(f"The workbook does not unpack within {allowed}: save it as CSV.") from error
    limits.check(len(done.stdout), limits.DATASET_BYTES, "bytes of text in the workbook")
    if isinstance(sheets := json.loads(done.stdout), str):
        raise Refusal(f"The file is a zip or Office file, but no readable workbook: {quoted(sheets, 80)}.")
    return {printable(name): rows for name, rows in sheets.items()}


def _holds_pairs(rows: list[Row]) -> bool:
    return 3 * sum(shape(row) is not None for row in rows) > sum(map(any, rows))
