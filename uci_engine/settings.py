"""An engine's options, and the things that they have loaded."""

from eval.weights.file import Weights
from eval.weights.network import NetworkWeights
from eval.weights.sources import load_weights
from plywood_base.errors import InputError, quoted
from uci_engine import options
from uci_engine.knowledge.book import Book
from uci_engine.knowledge.tablebases import Tablebases
from uci_engine.options import NOTE, Note, Option, Value, find_option
from uci_engine.people.model import MoveModel, load_model, shipped_model
from uci_engine.search.parameters import PARAMETERS, by_todays_names
from uci_engine.thinking.resources import allocate_table, resize_team
from uci_engine.thinking.searcher import Searcher


def load_checked_weights(source: str) -> Weights:
    """Weights whose `[search]` table names real parameters, within their ranges."""
    weights = load_weights(source)
    try:
        for name, value in by_todays_names(weights.search).items():
            if name not in PARAMETERS:
                raise InputError(f"unknown parameter {quoted(name)}")
            find_option(name).parse(value)
    except InputError as error:
        raise InputError(f"weights file {quoted(source, 300)}: [search]: {error}") from None
    return weights


def notes_on(weights: Weights, source: str) -> list[str]:
    """A file that was cut off cannot be told from one that was written short."""
    if not weights.lacking:
        return []
    return [Note(f"{NOTE}weights file {quoted(source, 300)} lacks {weights.lacking} terms, which count as zero")]


def search_parameters(weights: Weights) -> dict[str, int]:
    given = by_todays_names(weights.search)
    return {name: given.get(name, parameter.default) for name, parameter in PARAMETERS.items()}


def set_tunable(weights: Weights, name: str, value: int) -> None:
    """Change one search parameter or one weight."""
    if name in PARAMETERS:
        weights.search[name] = value
    else:
        weights.set_single(name, value)


class Settings:
    def __init__(self) -> None:
        self._values = {option: option.default for option in options.OPTIONS}
        self.weights = load_checked_weights(self.text(options.EVAL_FILE))
        self.table = allocate_table(self.number(options.HASH))
        self.searchers = [Searcher()]
        self.network: NetworkWeights | None = None
        self._people: MoveModel | None = None
        self.book: Book | None = None
        self.tablebases: Tablebases | None = None

    @property
    def people(self) -> MoveModel:
        return self._people or shipped_model()

    def flag(self, option: Option) -> bool:
        return bool(self._values[option])

    def number(self, option: Option) -> int:
        return int(self._values[option])

    def text(self, option: Option) -> str:
        return str(self._values[option])

    def change(self, option: Option, value: Value) -> list[str]:
        """Returns any warnings. If it raises, nothing has changed."""
        if option not in self._values:
            set_tunable(self.weights, option.name, int(value))
            return []
        if option == options.HASH and value != self._values[option]:
            self.table = allocate_table(int(value))
        elif option == options.THREADS:
            self.searchers = resize_team(self.searchers, int(value))
        elif option == options.EVAL_FILE:
            self.weights = load_checked_weights(str(value or option.default))
        elif option == options.NETWORK_FILE:
            self.network = NetworkWeights(str(value)) if value else None
        elif option == options.PEOPLE_FILE:
            self._people = load_model(str(value)) if value else None
        elif option == options.BOOK_FILE:
            self.book = Book(str(value)) if value else None
        elif option == options.SYZYGY_PATH:
            if self.tablebases:
                self.tablebases.close()
            self.tablebases = Tablebases(str(value)) if value else None
        self._values[option] = value
        if option == options.EVAL_FILE:
            return notes_on(self.weights, str(value))
        return self.tablebases.warnings if option == options.SYZYGY_PATH and self.tablebases else []
