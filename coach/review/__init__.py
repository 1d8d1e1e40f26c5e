"""`plywood analyse`: best lines for a position, and reviews of whole games."""
