import shutil
import subprocess

from tests.conftest import require


def compile_latex(folder, body, *, fits=True):
    """Typeset `body` in a plain article. If it `fits`, nothing may run off the page."""
    require(shutil.which("pdflatex"), "pdflatex is not on PATH")
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=60)
    assert done.returncode == 0, done.stdout[-1500:]
    if fits:
        assert "Overfull" not in done.stdout, done.stdout[-1500:]
        assert "Float too large" not in done.stdout
