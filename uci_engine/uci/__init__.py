"""The UCI protocol: text in, text out."""
