"""The `evalsite` command: Django's command runner, with our commands in front."""

import gc
import os
import sys

COMMANDS = [
    *("serve", "read", "compare", "add", "context", "close", "judge", "export", "study"),
    *("backup", "restore", "account", "web", "worker"),
]


def main() -> None:
    # Imports and exports make millions of small lists. At Python's 700, a sixth of their time is the collector's.
    gc.set_threshold(20_000)
    arguments = sys.argv[1:]
    os.environ["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
    if arguments[:1] == ["serve"] and any(len(each) > 2 and "--demo".startswith(each) for each in arguments):
        # The data folder is fixed when the settings load, which is before any command parses its options.
        os.environ["EVALSITE_DEMO"] = "true"

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        settings.INSTALLED_APPS  # noqa: B018 - Loads the settings.
    except ImproperlyConfigured as error:
        sys.exit(f"evalsite: {error}.")

    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(usage())
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("evalsite"))
    else:
        execute_from_command_line(["evalsite", *arguments])


def usage() -> str:
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    apps = get_commands()
    lines = [f"  {name:9}{load_command_class(apps[name], name).help.splitlines()[0]}" for name in COMMANDS]
    return "\n".join(["usage: evalsite COMMAND [--help]", "", *lines])
