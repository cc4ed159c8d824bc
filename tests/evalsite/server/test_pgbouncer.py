"""The whole site through PgBouncer in transaction mode, where nothing may outlast a transaction."""

import io
import re
from collections import Counter
from zipfile import ZipFile

from tests.evalsite.server.load import Crowd, open_comparison, start_study, stored_clicks, study_numbers
from tests.servers import PgBouncer
from tests.stack import Stack


def test_saves_studies_every_download_backup_and_restore(tmp_path, postgres):
    with PgBouncer(postgres) as pooler, Stack(tmp_path, postgres=pooler) as stack:
        comparison, study = open_comparison(stack, 4), start_study(stack)
        stack.serve("--worker-processes", 1)
        with Crowd(stack, comparison, pause=0) as crowd:
            crowd.wait_until_all_have_saved(20)
        assert not crowd.all("refusals")
        stack.wait_for_jobs()
        numbers, admin = study_numbers(stack, study), stack.admin()

        pages = admin.get(f"/comparisons/{comparison['id']}/").text + admin.get(f"/studies/{study}/").text
        links = set(re.findall(r'href="(/[^"]+\.(?:csv|zip|html))"', pages))
        assert {"clicks.csv", "margins.csv", "archive.zip"} <= {link.split("/")[-1] for link in links}
        for link in links:
            answer = admin.get(link)
            assert answer.ok, link
            assert not link.endswith(".zip") or ZipFile(io.BytesIO(answer.content)).testzip() is None
        exported = stack.run("export", comparison["id"], "--table", "clicks").stdout
        assert exported.count("\n") == 1 + len(crowd.all("acknowledged"))

        count = "from comparisons.models import Click; print(len(list(Click.objects.iterator(10))))"
        assert int(stack.python(count)) == len(crowd.all("acknowledged"))

        stack.run("backup", "all.zip")
        stack.stop()
        stack.run("restore", "all.zip", "--force")
        assert stored_clicks(stack) == Counter(crowd.all("acknowledged"))
        assert study_numbers(stack, study) == numbers
        assert "ERROR" not in stack.log
