"""The pages of `plywood play`, and their requests: a file for each page."""
