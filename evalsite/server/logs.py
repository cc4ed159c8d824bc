"""The log's format. A link's token is as good as a password, so none gets through."""

import logging
import re

from django.core.exceptions import DisallowedHost

from evalsite.server.failures import host_advice
from evalsite.workspace.database.outages import outage

# The second half catches a token in a mangled address, or in a database's error message.
_TOKEN = re.compile(
    r"(?P<route>/(?:e|join|results|welcome|set-up)/)[\w:-]{16,}|(?<![0-9a-f])[0-9a-f]{32,}", re.IGNORECASE
)


class Formatter(logging.Formatter):
    def __init__(self, *unused: object) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        brief = ""
        if isinstance(error, DisallowedHost):
            brief = f"A request named another host. {host_advice()}"
        elif cause := outage(error):
            # Every request fails alike, and a traceback for each would bury the cause.
            brief = f"{record.getMessage()}: {cause} ({' '.join(str(error).split())})"
        if brief:
            record = logging.makeLogRecord({"levelname": record.levelname, "msg": brief})
        return _TOKEN.sub(r"\g<route>…", super().format(record))
