"""Flags that several commands take."""

from typing import Annotated

from typer import Option

Options = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A UCI option, such as Threads=4.")]
Letters = Annotated[str, Option(help="The PGN's letters for king, queen, rook, bishop and knight.")]


def parse_options(texts: list[str] | None) -> dict[str, object]:
    return {name: value for name, _, value in (text.partition("=") for text in texts or [])}
