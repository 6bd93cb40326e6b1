"""Files to download."""

from collections.abc import Iterable
from pathlib import PurePath
from tempfile import SpooledTemporaryFile

from django.http import FileResponse, StreamingHttpResponse

from relatedness.core import limits
from relatedness.core.storage import library, transfer

TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".jsonl": "application/jsonl",
    ".md": "text/markdown",
    ".tex": "application/x-tex",
}


def attachment(name: str, chunks: Iterable[str]) -> FileResponse:
    """All of it is written first, so that the work falls within the request's turn."""
    file = SpooledTemporaryFile(limits.MB)  # noqa: SIM115
    for chunk in chunks:
        file.write(chunk.encode())
    file.seek(0)
    content_type = f"{TYPES[PurePath(name).suffix]}; charset=utf-8"
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


def exported_wiki(name: str) -> StreamingHttpResponse:
    """It is packed as it is sent, so it needs no room on the server's disk."""
    index = library.open_index(name)
    headers = {"Content-Disposition": f'attachment; filename="{index.manifest.name}{transfer.SUFFIX}"'}
    return StreamingHttpResponse(transfer.packed(index), content_type="application/zip", headers=headers)
