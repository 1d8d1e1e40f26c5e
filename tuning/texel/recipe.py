"""The choices that shape a fit."""

from dataclasses import dataclass, field

from tuning.data.formats.conventions import Conventions, Format, PointOfView, Span, Unit


@dataclass(frozen=True)
class Recipe:
    freeze: list[str] = field(default_factory=list)
    score_weight: float = 0.6
    regularisation: float = 100
    held_out: float = 0.05
    epochs: int = 2000
    scale: float | None = None
    results_from: PointOfView = PointOfView.WHITE
    scores_from: PointOfView | None = None
    seed: int = 1
    only: list[str] | None = None
    results_as: Span | None = None
    scores_in: Unit | None = None
    read_as: Format | None = None
    rate: float = 2.0

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.results_from, self.scores_from, self.results_as, self.scores_in, self.read_as)
