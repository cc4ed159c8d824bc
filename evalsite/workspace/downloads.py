"""Files sent to the browser."""

import mimetypes
from collections.abc import Iterable

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from evalsite.core.writing.tables import CONTENT_TYPES, Table, write_table


def content_type(extension: str) -> str:
    kind = CONTENT_TYPES.get(extension) or mimetypes.guess_type(f"file.{extension}")[0]
    if not kind:
        return "application/octet-stream"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") and "charset" not in kind else kind


def attachment(chunks: Iterable[bytes], name: str, extension: str) -> StreamingHttpResponse:
    """Return the chunks as a download. `name` may be a user's text."""
    filename = f"{slugify(name, allow_unicode=True)[-120:] or 'evalsite'}.{extension}"
    response = StreamingHttpResponse(chunks, content_type=content_type(extension))
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    return response


def table_attachment(table: Table, name: str, format: str) -> StreamingHttpResponse:
    if format not in CONTENT_TYPES:
        raise Http404
    return attachment(write_table(table, format), f"{name} {table.name}", format)
