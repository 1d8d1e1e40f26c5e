"""The rules of chess on bitboards, and the plumbing that compiles them."""
