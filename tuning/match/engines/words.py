"""Splitting a command into words, as a shell would."""

import os
import re
import shlex

from plywood_base.errors import InputError, quoted

APOSTROPHE, STAND_IN = re.compile(r"(?<=\w)'(?=\w)"), "\0"  # As in O'Brien, where it opens no quotation.


def split_words(text: str) -> list[str]:
    lexer = shlex.shlex(APOSTROPHE.sub(STAND_IN, text), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if os.name == "nt" else lexer.escape  # There, backslashes are in paths.
    try:
        return [word.replace(STAND_IN, "'") for word in lexer]
    except ValueError as error:
        raise InputError(f"engine {quoted(text)}: {str(error).lower()}") from None
