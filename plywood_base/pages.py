"""Self-contained HTML pages. Templates escape all text that is not marked as markup."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from plywood_base.files import write_atomically


@cache
def _environment(*packages: str) -> jinja2.Environment:
    """It keeps the templates that it has compiled, and a live report is written again and again."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in packages])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render_page(package: str, template: str, bases: Sequence[str] = (), /, **values: object) -> str:
    """A template from the `templates` folder of `package`. It may build on those of `bases`."""
    return _environment(package, *bases, "plywood_base").get_template(template).render(**values)


def write_page(path: Path, package: str, template: str, /, **values: object) -> None:
    write_atomically(path, render_page(package, template, **values))
