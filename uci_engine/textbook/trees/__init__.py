"""The textbook searches on show: their trees as text and pictures."""
