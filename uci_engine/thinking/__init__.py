"""One move: its iterations, its threads and its clock."""
