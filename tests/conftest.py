import pytest
from hypothesis import settings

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
