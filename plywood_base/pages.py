"""Self-contained HTML pages. Templates escape all text that is not marked as markup."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from plywood_base.files import write_atomically


def write_page(path: Path, package: str, template: str, bases: Sequence[str] = (), /, **values: object) -> None:
    """Render a template from the `templates` folder of `package`. It may build on those of `bases`."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (package, *bases, "plywood_base")])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    write_atomically(path, environment.get_template(template).render(**values))
