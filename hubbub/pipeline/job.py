"""The state that the steps of one run share."""

from typing import Any

from pyspark.sql import DataFrame

from hubbub.corrections import Corrections
from hubbub.folder import Run
from hubbub.pipeline.request import PER_RUN, Request
from hubbub.progress import Reporter
from hubbub.spark.store import Store


class Job:
    """`earlier` is the run that this one appends to. `details` go into the `runs` table."""

    def __init__(
        self, store: Store, request: Request, corrections: Corrections, reporter: Reporter
    ) -> None:
        self.store, self.request, self.config = store, request, request.config
        self.corrections, self.step = corrections, reporter.step
        runs = store.folder.runs()
        self.number = len(runs) + 1
        self.earlier: Run | None = runs[-1] if runs and self.config.append else None
        self.has_same_posts = False
        self.details: dict[str, Any] = (self.earlier.details if self.earlier else {}) | {
            "settings": self.config.model_dump(mode="json", exclude=PER_RUN),
            "side_view": request.side_view,
            "corrections": corrections.model_dump(mode="json"),
        }

    def stored(self, name: str) -> DataFrame | None:
        """A table of the earlier run."""
        version = self.earlier.versions.get(name) if self.earlier else None
        return None if version is None else self.store.read(name, version)

    def shared(self, name: str) -> DataFrame | None:
        """A table that all runs add to."""
        return self.store.read(name) if self.store.folder.has_table(name) else None

    def repeats_last_run(self) -> bool:
        """Whether an input was given that the folder holds already, with nothing else asked."""
        has_input = isinstance(self.request.inputs, DataFrame) or bool(self.request.inputs)
        same_details = self.earlier is not None and self.details == self.earlier.details
        return has_input and self.has_same_posts and same_details
