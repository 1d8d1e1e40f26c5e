"""`texel --features`: the terms of any engine, from a text file of their counts."""
