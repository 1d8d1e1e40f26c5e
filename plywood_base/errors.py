"""The one exception for input that cannot be used."""


class InputError(ValueError):
    """Something a user supplied is wrong. The message names the cause and is fit to show."""


def quoted(text: object, limit: int = 100) -> str:
    """A user's text for a message: quoted, on one line, and cut if long."""
    text = str(text)
    return repr(text if len(text) <= limit else text[:limit] + "...")
