"""Answers that need no search: the book, tablebases, and the chances that a score stands for."""
