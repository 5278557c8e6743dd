from pathlib import Path

from hubbub.config import load_config


def test_the_daily_example_is_a_valid_configuration():
    assert load_config(Path(__file__).parents[1] / "conf" / "daily.toml").append
