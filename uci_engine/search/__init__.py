"""The compiled search: everything that is done per node."""
