"""What a run is asked to do, checked before Spark starts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pyspark.sql import DataFrame

from hubbub.cluster.classic import check_installed
from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.folder import Folder
from hubbub.inputs.entities import read_entities
from hubbub.inputs.key_points import read_key_points
from hubbub.inputs.plan import Plan, plan_inputs
from hubbub.models.encoder import choose_encoder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.models.views import ViewSpec, choose_views
from hubbub.models.writer import WriterSpec, choose_writer

# These describe one input or one machine. `--append` takes all others from the folder.
PER_RUN = {
    *("text", "id", "time", "author", "encoding", "date_order"),
    *("append", "device", "master", "quiet"),
}
# Stored posts cannot be read again under other values of these.
_FIXED = ("by", "group", "source")


@dataclass(frozen=True)
class Request:
    """`side_view` is the view that `--by` names, if it names no column."""

    config: Config
    inputs: DataFrame | list[Plan]
    views: list[ViewSpec]
    side_view: str | None
    aliases: dict[str, str] | None
    key_points: list[tuple[str | None, str]] | None
    writer: WriterSpec | None

    @property
    def reading(self) -> Config:
        return _without_by(self.config) if self.side_view else self.config


def check_request(source: DataFrame | Sequence[str], folder: Folder, config: Config) -> Request:
    earlier = folder.runs()[-1].details if config.append and folder.has_table("runs") else None
    if earlier:
        config = _inherit(config, earlier["settings"], folder)
    check_installed(config.clusterer)
    views = choose_views(config.view)
    side_view = next((view.name for view in views if view.name == config.by), None)
    if earlier:
        side_view = earlier["side_view"]
    elif side_view and not config.view and _has_column(source, config):
        side_view = None  # The user's own column named "sentiment" comes before the shipped view.

    inputs: DataFrame | list[Plan] = []
    if isinstance(source, DataFrame):
        inputs = source
    elif source or not earlier:
        inputs = plan_inputs(source, _without_by(config) if side_view else config)
    if config.encoder or config.device != "auto" or config.precision != "auto":
        choose_encoder(config.encoder or ENGLISH_ENCODER, config.device, config.precision)
    aliases = read_entities(config.entities) if config.entities else None
    key_points = read_key_points(config.key_points) if config.key_points else None
    writer = choose_writer(config.writer, config.device) if config.writer else None
    return Request(config, inputs, views, side_view, aliases, key_points, writer)


def _inherit(config: Config, settings: dict[str, object], folder: Folder) -> Config:
    given = config.model_dump(exclude_unset=True)
    for name in _FIXED:
        if given.get(name, settings[name]) != settings[name]:
            before = f"--{name} {settings[name]}" if settings[name] else f"no --{name}"
            raise InputError(
                f"{folder.path} was made with {before}, and --append cannot change that. "
                f"Leave --{name} out, or run all the input again without --append."
            )
    return Config.model_validate(settings | given)


def _without_by(config: Config) -> Config:
    return config.model_copy(update={"by": None})


def _has_column(source: DataFrame | Sequence[str], config: Config) -> bool:
    if isinstance(source, DataFrame):
        return any(name.lower() == config.by for name in source.columns)
    with suppress(InputError):
        return any(plan.columns.roles.get("side") for plan in plan_inputs(source, config))
    return False
