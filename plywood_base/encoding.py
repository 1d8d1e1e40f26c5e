"""From bytes to text."""

# Left free to choose, the library misreads short Western names.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
BYTE_ORDER_MARK = "\ufeff"


def encoding_of(content: bytes, encodings: list[str] = ENCODINGS) -> str:
    from charset_normalizer import from_bytes  # Late: an engine that hears only ASCII starts without it.

    best = from_bytes(content, cp_isolation=encodings, preemptive_behaviour=False).best()
    if best is None:
        raise UnicodeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return best.encoding


def decode(content: bytes, encodings: list[str] = ENCODINGS) -> str:
    return content.decode(encoding_of(content, encodings)).removeprefix(BYTE_ORDER_MARK)
