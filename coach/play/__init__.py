"""`plywood play`: a game against a person, in the browser."""
