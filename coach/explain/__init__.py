"""`plywood explain`: a score's parts as text and as a page."""
