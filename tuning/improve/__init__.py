"""`plywood-lab improve`: data, a fit and a match, for Plywood or for an author's own engine."""
