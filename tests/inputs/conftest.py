import pytest

from hubbub.config import Config
from hubbub.inputs.plan import plan_inputs


@pytest.fixture(scope="session")
def read_paths():
    """Read paths without Spark, into one dict a record."""

    def read(*paths, **options):
        config = Config(**options)
        plans = plan_inputs([str(path) for path in paths], config)
        batches = (batch for plan in plans for batch in plan.read(config.timezone))
        return [row for batch in batches for row in batch.to_pylist(maps_as_pydicts="strict")]

    return read


@pytest.fixture(scope="session")
def read(tmp_path_factory, read_paths):
    """Read `content` as a file called `name`."""
    folder = tmp_path_factory.mktemp("inputs")

    def read(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_paths(folder / name, **options)

    return read
