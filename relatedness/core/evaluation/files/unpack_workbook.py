"""A program: a workbook on standard input, its visible sheets (or why not) as JSON on standard output.

A few bytes of workbook can describe gigabytes of cells, and calamine allocates them all.
So it runs here, in a process whose memory is capped.
"""

import json
import resource
import sys
from contextlib import suppress
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def sheets(data: bytes) -> dict[str, list[list[str]]]:
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    return {
        sheet.name: [list(map(text, row)) for row in book.get_sheet_by_name(sheet.name).to_python(False)]
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such cap, which leaves the caller's time limit.
        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]),) * 2)
    try:
        found: object = sheets(sys.stdin.buffer.read()) or "no visible sheet"
    except CalamineError as error:
        found = str(error)
    sys.stdout.buffer.write(json.dumps(found, ensure_ascii=False).encode())
