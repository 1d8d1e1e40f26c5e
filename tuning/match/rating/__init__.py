"""`plywood-lab rate`: a rating list from anybody's games."""
