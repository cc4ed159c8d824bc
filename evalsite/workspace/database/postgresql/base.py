from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> CursorWrapper:
        """Keep a cursor on the server only inside a transaction, since a pooler may swap connections after one.

        Outside a transaction all the rows are fetched at once, so read a large table under `snapshot`.
        """
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
