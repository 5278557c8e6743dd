from pathlib import Path

# Runs each notebook in one session, with the names that Databricks defines.
DATABRICKS = """
import runpy, sys
from pathlib import Path
from types import SimpleNamespace

for notebook in sorted(Path().glob("*.py")):
    widgets, pages, frames = {"out": f"{sys.argv[1]}/{notebook.stem}"}, [], []
    boxes = SimpleNamespace(
        text=lambda name, default, label: widgets.setdefault(name, default), get=widgets.get
    )
    names = {"display": frames.append, "displayHTML": pages.append}
    runpy.run_path(str(notebook), names | {"dbutils": SimpleNamespace(widgets=boxes)})
    assert "</html>" in pages[0], notebook
    assert frames and all(frame.take(1) for frame in frames), notebook
"""


def test_each_notebook_shows_a_brief_and_tables_with_rows(installed, tmp_path):
    notebooks = Path(__file__).parents[2] / "notebooks"
    installed.check(installed.python, "-c", DATABRICKS, tmp_path, cwd=notebooks)
    assert len(list(tmp_path.glob("*/brief.html"))) == 5
