import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a painter.")

SAVE_BOTH_WAYS = """
import sys
from classifier_study.method.report.drawing import painter
with painter(2) as pool:
    from classifier_study.method.study import run_study
    from tests.classifier_study.made_up import QUICK, office_mail
    outcome = run_study(*office_mail("audit", "hiring"), QUICK)
    outcome.save(sys.argv[1], pool)
assert "matplotlib" not in sys.modules and "sklearn" not in sys.modules
outcome.save(sys.argv[2])
"""
BE_KILLED = """
import os
from classifier_study.method.report.drawing import painter
with painter(2):
    os.kill(os.getpid(), 9)
"""


def test_a_painter_writes_the_same_files_and_spares_the_study_its_heaviest_imports(tmp_path):
    folders = tmp_path / "painted", tmp_path / "plain"
    subprocess.run([sys.executable, "-c", SAVE_BOTH_WAYS, *folders], check=True)
    painted, plain = ({path.name: path.read_bytes() for path in folder.iterdir()} for folder in folders)
    assert painted == plain
    assert sum(name.startswith("figure-") for name in painted) == 24


def test_a_painter_ends_with_a_command_that_is_killed():
    # The output stays open for as long as any child lives.
    assert (
        subprocess.run([sys.executable, "-c", BE_KILLED], capture_output=True, timeout=120).returncode == -9
    )
