import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PANDAS_3 = {"PYTHONPATH": str(ROOT / ".venv" / "pandas3")}


def test_the_udfs_work_on_pandas_3(installed):
    version = "import pandas; print(pandas.__version__)"
    assert installed.check(sys.executable, "-c", version, variables=PANDAS_3).startswith("3.")
    tests = [installed.python, "-m", "pytest", ROOT / "tests" / "test_functions.py"]
    installed.check(*tests, "--tb=short", variables=PANDAS_3)


def test_pandas_3_gives_the_same_tables(installed, sample, local, same_tables, tmp_path):
    run = [*installed.hubbub, "run", sample, "--out", tmp_path / "out", "--by", "side", "--quiet"]
    said = installed.check(*run, variables=PANDAS_3)
    same_tables(tmp_path / "out", local)
    assert said == ""
