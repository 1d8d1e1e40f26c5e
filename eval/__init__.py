"""The linear evaluation: its terms, the code that counts them, and weight files."""

# What the compiled evaluation is built from, for the keys of the build cache.
EVALUATION_SOURCES = ("chess_core/*.py", "chess_core/jit/*.py", "eval/*.py")
