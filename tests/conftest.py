from pathlib import Path

import pytest
from hypothesis import settings

import hubbub
from hubbub.folder import Folder
from hubbub.models.encoder import choose_encoder, load_encoder
from hubbub.models.hub import ENGLISH_ENCODER

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def spark():
    from hubbub.spark.session import start_session

    session = start_session("local[2]")
    yield session
    session.stop()


@pytest.fixture(scope="session")
def encoder_spec():
    return choose_encoder(ENGLISH_ENCODER, "cpu", "auto")


@pytest.fixture(scope="session")
def encoder(encoder_spec):
    return load_encoder(encoder_spec)


@pytest.fixture(scope="session")
def sample():
    """The demo's posts."""
    return Path(__file__).parents[1] / "examples" / "posts.csv"


@pytest.fixture(scope="session")
def demo(spark, sample, tmp_path_factory):
    """The full default run of the demo. Tests that change it work on a copy."""
    return hubbub.run(sample, tmp_path_factory.mktemp("demo") / "out", by="side", quiet=True)


@pytest.fixture(scope="session")
def table():
    """Reads a table of a folder's last run, without Spark, in a fixed order."""

    def read(path, name):
        folder = Folder(path)
        rows = folder.read(folder.last_run(), name).to_pandas()
        order = sorted(rows.index, key=lambda at: repr(rows.loc[at].tolist()))
        return rows.loc[order].reset_index(drop=True)

    return read
