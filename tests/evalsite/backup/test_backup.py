"""Backing up and restoring, through the real commands."""

import json
import os
import shutil
import stat
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.evalsite.server.load import Crowd, open_comparison, stored_clicks, tallied_clicks
from tests.servers import wait_for
from tests.site.stored.make import BACKUP, EXPECTED, account_of
from tests.stack import ROOT, Stack, kill

# Django's own serializer is the oracle. Without formatting of our own it would round times to milliseconds.
EVERYTHING = """
import json
from django.apps import apps
from django.core import serializers
for model in sorted(apps.get_models(), key=str):
    if model._meta.app_label not in ("axes", "sessions") and model.__name__ != "Heartbeat":
        rows = serializers.serialize("python", model.objects.order_by("pk"))
        print(json.dumps(rows, sort_keys=True, default=lambda value: getattr(value, "isoformat", value.__str__)()))
"""


def files_of(stack):
    store = stack.data / "files"
    return {path.relative_to(store): path.read_bytes() for path in store.rglob("*") if path.is_file()}


def altered(target, change):
    with ZipFile(BACKUP) as original, ZipFile(target, "w") as copy:
        for name, content in change({name: original.read(name) for name in original.namelist()}).items():
            copy.writestr(name, content)
    return target


def test_the_stored_data_of_the_first_release_opens_with_the_same_results(stack):
    stack.run("restore", BACKUP)
    assert account_of(stack) == json.loads(EXPECTED.read_text())


def test_everything_goes_from_sqlite_into_postgresql_and_back(tmp_path, postgres):
    stacks = Stack(tmp_path / "1"), Stack(tmp_path / "2", postgres=postgres), Stack(tmp_path / "3")
    first, second, third = stacks
    first.run("restore", BACKUP)
    (first.data / "files" / os.fsdecode(b"caf\xe9 100%25\\.csv")).write_bytes(b"an odd name")
    for source, target in [(first, second), (second, third)]:
        source.run("backup", "all.zip")
        target.run("restore", source.folder / "all.zip")
    assert stat.S_IMODE((first.folder / "all.zip").stat().st_mode) == 0o600
    assert first.python(EVERYTHING) == second.python(EVERYTHING) == third.python(EVERYTHING)
    assert files_of(first) == files_of(second) == files_of(third)
    assert open_comparison(second)["id"] == len(second.query("SELECT id FROM workspace_work"))


def test_a_backup_made_while_people_vote_is_consistent(stack, tmp_path):
    comparison, _ = open_comparison(stack, 8), stack.serve(command="web")
    with Crowd(stack, comparison, pause=0) as crowd:
        crowd.wait_until_all_have_saved()
        before = crowd.all("acknowledged")
        stack.run("backup", tmp_path / "live.zip")
    assert not crowd.all("refusals")
    copy = Stack(tmp_path / "copy")
    copy.run("restore", tmp_path / "live.zip")
    assert set(before) <= set(stored_clicks(copy)) < set(stored_clicks(stack))
    assert tallied_clicks(copy) == len(stored_clicks(copy))
    assert files_of(copy) == files_of(stack)


def test_nothing_is_overwritten_unasked_or_by_a_bad_backup(stack, tmp_path):
    open_comparison(stack)
    before = stack.query("SELECT name, folder_id FROM workspace_work"), files_of(stack)
    (tmp_path / "cut.zip").write_bytes(BACKUP.read_bytes()[:-500])
    clicks, newer = "tables/comparisons_click.jsonl", b'"migrations":[["workspace","0999_x"],'
    bad = {
        tmp_path / "cut.zip": "is damaged",
        altered(tmp_path / "rows.zip", lambda e: e | {clicks: e[clicks][:-9]}): "is damaged",
        altered(tmp_path / "path.zip", lambda e: e | {"files/..%2Fescaped": b"x"}): "is damaged",
        altered(
            tmp_path / "new.zip",
            lambda e: e | {"manifest.json": e["manifest.json"].replace(b'"migrations":[', newer)},
        ): "from a newer release",
    }
    assert "add --force" in stack.run("restore", BACKUP, check=False).stderr
    for file, message in bad.items():
        done = stack.run("restore", file, "--force", check=False)
        assert (done.returncode, message in done.stderr, done.stderr.count("\n")) == (1, True, 1), done.stderr
    assert "add --force" in stack.run("backup", tmp_path / "cut.zip", check=False).stderr
    assert (stack.query("SELECT name, folder_id FROM workspace_work"), files_of(stack)) == before

    stack.run("restore", BACKUP, "--force")
    assert before[0][0] not in stack.query("SELECT name, folder_id FROM workspace_work")
    assert not set(before[1]) & set(files_of(stack))


@pytest.mark.parametrize("damage", [lambda whole: b"?" * 5000, lambda whole: whole[: len(whole) // 2]])
def test_a_damaged_database_is_named_and_can_be_restored_over(tmp_path, damage):
    stack, file = Stack(tmp_path), tmp_path / "data" / "evalsite.sqlite3"
    stack.run("restore", BACKUP)
    accounts = stack.run("account").stdout
    file.write_bytes(damage(file.read_bytes()))
    assert stack.run("account", check=False).stderr.startswith(
        "evalsite account: The database gave an error."
    )
    assert "add --force" in stack.run("restore", BACKUP, check=False).stderr
    stack.run("restore", BACKUP, "--force")
    assert stack.run("account").stdout == accounts
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_later_release_migrates_what_it_restores(stack, tmp_path):
    later = tmp_path / "later"
    for folder in ("evalsite", "comparisons", "classifier_study"):
        shutil.copytree(ROOT / folder, later / folder)
    last = max((later / "comparisons" / "migrations").glob("0*.py"))
    last.with_name("0999_later.py").write_text(
        "from django.db import migrations\n"
        "class Migration(migrations.Migration):\n"
        f"    dependencies = [('comparisons', '{last.stem}')]\n"
        "    operations = [migrations.RenameField('click', 'value', 'weight')]\n"
    )
    stack.env["PYTHONPATH"] = str(later)
    stack.run("restore", BACKUP)
    assert stack.query("SELECT DISTINCT weight FROM comparisons_click ORDER BY 1") == [(-1,), (1,)]


def peak_megabytes(stack, *arguments):
    # Asked of the process itself, since the figure that wait4 gives starts from this one's size.
    code = "from evalsite import cli; cli.main(); print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return int(subprocess.check_output(command, env=stack.env, cwd=stack.folder)) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_the_clicks(tmp_path):
    stack, clicks = Stack(tmp_path), 300_000
    small = peak_megabytes(stack, "restore", BACKUP)
    stack.query(
        f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {clicks}) "
        "INSERT INTO comparisons_click (assignment_id, uid, undo, target, value, clicked_at, saved_at) "
        "SELECT (SELECT MIN(id) FROM comparisons_assignment), 'many-' || i, 0, 0, 1, 1e12 + i, 1e12 + i FROM n"
    )
    assert peak_megabytes(stack, "backup", "large.zip") < small + 20
    assert peak_megabytes(stack, "restore", "large.zip", "--force") < small + 20
    assert stack.query("SELECT COUNT(*) FROM comparisons_click WHERE uid LIKE 'many-%'") == [(clicks,)]


@pytest.mark.parametrize("command", ["web", "worker"])
def test_restore_refuses_while_the_site_runs_and_not_once_it_has_been_killed(tmp_path, command):
    with Stack(tmp_path) as stack:
        open_comparison(stack)
        running = stack.serve(command="web") if command == "web" else stack.start("worker")
        wait_for(lambda: "Ctrl-C" in stack.log)
        refused = stack.run("restore", BACKUP, "--force", check=False)
        assert (refused.returncode, "The site is running" in refused.stderr) == (1, True)
        assert stack.query("SELECT COUNT(*) FROM workspace_work") == [(1,)]
        kill(running)
        stack.run("restore", BACKUP, "--force")
