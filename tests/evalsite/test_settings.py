"""Settings, good and bad, as the command meets them."""

import stat

import pytest
from django.core.exceptions import ImproperlyConfigured

from evalsite import environment
from tests.servers import free_port
from tests.stack import Stack


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("", ""),
        (" HTTPS://Eval.Example.org:443/ ", "https://eval.example.org"),
        ("http://my_computer:8000/Lab/evalsite/", "http://my_computer:8000/Lab/evalsite"),
        ("http://[::1]:80", "http://[::1]"),
        ("https://příklad.example", "https://xn--pklad-zsa96e.example"),
    ],
)
def test_the_public_address_is_written_as_browsers_write_it(monkeypatch, given, meant):
    monkeypatch.setenv("EVALSITE_URL", given)
    assert environment.public_url().geturl() == meant


@pytest.mark.parametrize(
    ("read", "name", "value"),
    [
        *(
            (environment.public_url, "EVALSITE_URL", value)
            for value in [
                *("eval.example.org", "my-computer:8000", "ftp://a.example", "https://", "https://a:port"),
                *("https://a/b?c", "https://me:hunter2@a", "https://a//b", "https://*.example", "https://[a"),
                f"https://{'é' * 63}.example",
            ]
        ),
        (environment.postgresql, "DATABASE_URL", "mysql://me:hunter2@localhost/x"),
        (environment.postgresql, "DATABASE_URL", "postgresql://me:hunter2@localhost"),
        (environment.postgresql, "DATABASE_URL", "postgresql://me:hunter2/@localhost/x"),
        (environment.redis_url, "REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_address_gets_an_example_and_its_password_is_not_repeated(monkeypatch, read, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name} should look like") as refusal:
        read()
    assert "hunter2" not in str(refusal.value)


def test_a_folder_that_holds_other_things_keeps_its_mode(monkeypatch, tmp_path):
    (tmp_path / "thesis.tex").touch()
    tmp_path.chmod(0o755)
    monkeypatch.setenv("EVALSITE_DATA_DIR", str(tmp_path))
    environment.data_folder(demo=False)
    modes = [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("", "files", "secret-key")]
    assert modes == [0o755, 0o700, 0o600]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"EVALSITE_URL": "eval.example.org"}, "evalsite: EVALSITE_URL should look like"),
        ({"EVALSITE_DATA_DIR": f"{__file__}/data"}, "evalsite: The data folder"),
        ({"DATABASE_URL": "postgresql://me:hunter2@127.0.0.1:PORT/x"}, "evalsite serve: The database cannot"),
    ],
)
def test_the_command_ends_in_one_plain_line(tmp_path, variables, message):
    stack = Stack(
        tmp_path, **{name: value.replace("PORT", str(free_port())) for name, value in variables.items()}
    )
    done = stack.run("serve", "--port", stack.port, check=False)
    assert (done.returncode, done.stderr[: len(message)], done.stderr.count("\n")) == (1, message, 1)
    assert "hunter2" not in done.stderr


def test_the_deployment_check_is_clean_for_an_https_address(tmp_path):
    stack = Stack(tmp_path, EVALSITE_URL="https://lab.example.org/evalsite")
    assert "no issues" in stack.run("check", "--deploy", "--fail-level", "DEBUG").stdout


def test_the_overview_lists_every_command(tmp_path):
    listed = [line.split()[0] for line in Stack(tmp_path).run("--help").stdout.splitlines()[2:]]
    assert {"serve", "read", "compare", "export", "study", "backup", "restore"} < set(listed)


def test_a_web_process_loads_no_heavy_library_for_ordinary_pages(tmp_path):
    code = """
import sys, evalsite.server.web
from django.test import Client
from evalsite.accounts.services import create
client = Client(headers={"host": "localhost"})
client.force_login(create("ada"))
assert client.get("/").status_code == 200
print(*{"celery", "matplotlib", "numba", "numpy", "scipy", "sklearn", "sqlalchemy"} & set(sys.modules))
"""
    assert Stack(tmp_path).python(code) == ""
