"""Holding uploaded files while their request is answered."""

from tempfile import SpooledTemporaryFile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class SpooledUploadHandler(FileUploadHandler):
    """Keeps small files in memory. Django's own handlers would hold a descriptor open for each of thousands."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.spool = SpooledTemporaryFile(max_size=2**20)  # noqa: SIM115 - Django closes it with the request.

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.spool.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile[bytes]:
        self.spool.seek(0)
        return UploadedFile(self.spool, self.file_name, self.content_type, file_size)
