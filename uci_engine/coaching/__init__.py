"""A position as a coach would put it: its concepts, and a few sentences."""
