"""The linear evaluation: its terms, the code that counts them, and weight files."""
