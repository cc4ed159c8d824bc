"""The address that the web server listens on."""

import errno
import socket

from django.conf import settings

from evalsite.core.errors import InputError


def local_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def check_address(host: str, port: int) -> str:
    """Refuse an address that is taken or would give links that do not work. Return the IP address."""
    if host not in ("127.0.0.1", "localhost", "::1") and not settings.PUBLIC_URL:
        name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
        raise InputError(
            f"With --host {host}, set EVALSITE_URL to the address that people will open, so that their links "
            f"work. For example: EVALSITE_URL={local_address(name, port)}"
        )
    try:
        # granian shares a port with any other granian, and would take half of another site's requests.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as trial:
            return str(trial.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error
