"""Spreadsheets: .xlsx, .xls and .ods."""

import json
import subprocess
import sys
from pathlib import Path

from relatedness.core import limits
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.evaluation.options import Options, Question
from relatedness.core.evaluation.parsing.cells import Grid, Row, printable, quoted, shape

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNPACKER = Path(__file__).with_name("unpack_workbook.py")
_GLANCED_ROWS = 50


def read_workbook(data: bytes, options: Options) -> Grid:
    sheets = _unpack(data)
    name = _choose_sheet(sheets, options.sheet)
    rows = ([printable(cell).strip() for cell in row] for row in sheets[name])
    return Grid.of(enumerate(rows, 1), sheet=name, sheets=list(sheets))


def _unpack(data: bytes) -> dict[str, list[Row]]:
    command = [sys.executable, "-P", str(_UNPACKER), str(limits.WORKBOOK_MEMORY_BYTES)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, check=True, timeout=limits.WORKBOOK_SECONDS
        )
    except subprocess.SubprocessError as error:
        allowed = f"{limits.WORKBOOK_MEMORY_BYTES // limits.MB} MB and {limits.WORKBOOK_SECONDS} seconds"
        raise TooLarge(
            f"The workbook does not unpack within the limit of {allowed}: save it as CSV."
        ) from error
    limits.check(len(done.stdout), limits.DATASET_BYTES, "bytes of text in the workbook")
    if isinstance(sheets := json.loads(done.stdout), str):
        raise Refusal(f"The file is a zip or Office file, but no readable workbook: {quoted(sheets, 80)}.")
    return {printable(name): rows for name, rows in sheets.items()}


def _choose_sheet(sheets: dict[str, list[Row]], wanted: str | None) -> str:
    if wanted:
        if wanted not in sheets:
            raise Question(f"There is no sheet {quoted(wanted)}", "sheet", {name: name for name in sheets})
        return wanted
    with_pairs = [name for name, rows in sheets.items() if _holds_pairs(rows[:_GLANCED_ROWS])]
    if len(with_pairs) > 1:
        raise Question("Several sheets hold pairs", "sheet", {name: name for name in with_pairs})
    return with_pairs[0] if with_pairs else max(sheets, key=lambda name: len(sheets[name]))


def _holds_pairs(rows: list[Row]) -> bool:
    return 3 * sum(shape(row) is not None for row in rows) > sum(map(any, rows))
