"""The choices that shape a fit."""

from dataclasses import asdict, dataclass, field

from tuning.data.formats.conventions import Conventions, Format, PointOfView, Span, Unit
from tuning.runs.settings import Added

# For Plywood's own terms, unless the user gives others.
REGULARISATION, RATE = 100, 2.0
MOST_EPOCHS = 2000


@dataclass(frozen=True)
class Recipe:
    freeze: list[str] = field(default_factory=list)
    score_weight: float = 0.6
    regularisation: float | None = None
    held_out: float = 0.05
    epochs: int | None = None
    scale: float | None = None
    results_from: PointOfView | None = None
    scores_from: PointOfView | None = None
    seed: int = 1
    only: list[str] | None = None
    results_as: Span | None = None
    scores_in: Unit | None = None
    read_as: Format | None = None
    rate: float | None = None
    columns: str | None = None
    drop: list[str] | None = None

    @property
    def conventions(self) -> Conventions:
        return Conventions(
            self.results_from, self.scores_from, self.results_as, self.scores_in, self.read_as, self.columns
        )

    def settings(self) -> dict[str, object]:
        """For a run folder, which has the usual numbers for those that were left open."""
        pull = REGULARISATION if self.regularisation is None else self.regularisation
        usual = {"regularisation": pull, "epochs": self.epochs or MOST_EPOCHS, "rate": Added(self.rate or RATE, RATE)}
        return asdict(self) | usual | {"results_from": self.results_from or PointOfView.WHITE}
