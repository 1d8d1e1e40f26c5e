"""From bytes to text, and to text that is safe to show."""

# Left free to choose, the library misreads short Western names.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
BYTE_ORDER_MARK = "\ufeff"
CONTROL_PICTURES = {code: 0x2400 + code for code in range(ord(" "))} | dict.fromkeys(range(0x7F, 0xA0), 0xFFFD)


def encoding_of(content: bytes, encodings: list[str] = ENCODINGS) -> str:
    from charset_normalizer import from_bytes  # Late: an engine that hears only ASCII starts without it.

    fitting = from_bytes(content, cp_isolation=encodings, threshold=100)
    # Its own favourite can be Windows-1252 for a short text with symbols, though that is valid UTF-8.
    best = min(fitting, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None:
        raise UnicodeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return best.encoding


def decode(content: bytes, encodings: list[str] = ENCODINGS) -> str:
    return content.decode(encoding_of(content, encodings)).removeprefix(BYTE_ORDER_MARK)


def printable(text: str) -> str:
    """With a sign for each control character, which a terminal would obey and PGN forbids."""
    return text if text.isprintable() else text.replace("\t", " ").translate(CONTROL_PICTURES)
