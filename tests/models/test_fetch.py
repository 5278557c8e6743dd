import pytest

from hubbub.cli import main
from hubbub.errors import InputError
from hubbub.models.hub import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, fetch_model


def test_a_fetched_model_keeps_its_name_and_revision(tmp_path, monkeypatch):
    cached = fetch_model(ENGLISH_ENCODER)
    assert main(["models", "fetch", str(tmp_path), "all-MiniLM-L6-v2"]) == 0
    monkeypatch.setenv("HUBBUB_MODELS", str(tmp_path))
    monkeypatch.delattr("hubbub.models.hub._download")

    saved = fetch_model(ENGLISH_ENCODER)
    assert (saved.name, saved.revision) == (cached.name, cached.revision)
    for name in ("model.safetensors", "1_Pooling/config.json"):
        assert (tmp_path / saved.name / name).read_bytes() == (cached.folder / name).read_bytes()
    with pytest.raises(InputError, match=f"hubbub models fetch FOLDER {MULTILINGUAL_ENCODER}"):
        fetch_model(MULTILINGUAL_ENCODER)
    with pytest.raises(InputError, match="at revision other"):
        fetch_model(ENGLISH_ENCODER, "other")
