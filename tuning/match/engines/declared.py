"""The options that an engine declares. No line is too odd to play on: what cannot be read is left unchecked."""

import re
from dataclasses import dataclass

from plywood_base.errors import InputError, quoted

OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(check|spin|combo|button|string|file|path)\b(.*)", re.IGNORECASE)


def _number_after(keyword: str, text: str) -> int | None:
    found = re.search(rf"\b{keyword}\s+([-+]?\d{{1,20}})(?!\S)", text)
    return int(found[1]) if found else None


@dataclass(frozen=True)
class Declared:
    name: str
    kind: str
    details: str

    @staticmethod
    def parse(line: str) -> "Declared | None":
        found = OPTION.match(line)
        return Declared(" ".join(found[1].split()), found[2].lower(), found[3].strip()) if found else None

    @property
    def default(self) -> str:
        return next(iter(self.details.partition("default")[2].split()), "")

    @property
    def bounds(self) -> tuple[int | None, int | None]:
        return _number_after("min", self.details), _number_after("max", self.details)

    def command(self, value: str) -> str:
        if self.kind == "button":
            return f"setoption name {self.name}"
        return f"setoption name {self.name} value {self._checked(value)}"

    def _checked(self, value: str) -> str:
        if "\n" in value or "\r" in value:
            raise InputError(f"{self.name} must be one line")
        if self.kind in ("check", "combo"):
            listed = [choice.strip() for choice in re.split(r"\bvar\s", self.details)[1:]]
            choices = {choice.lower(): choice for choice in (listed if self.kind == "combo" else ("true", "false"))}
            if choices and value.lower() not in choices:
                raise InputError(f"{self.name} must be {' or '.join(choices.values())}, not {quoted(value)}")
            return choices.get(value.lower(), value)
        if self.kind == "spin" and value != self.default:
            if not re.fullmatch(r"\s*[-+]?\d{1,20}\s*", value):
                raise InputError(f"{self.name} must be a whole number, not {quoted(value)}")
            low, high = self.bounds
            if (low is not None and int(value) < low) or (high is not None and int(value) > high):
                raise InputError(f"{self.name} must be at least {low} and at most {high}, not {value}")
        return value
