"""What is true of a board or a line, as typed values. Whatever speaks or learns takes its facts from here."""
