"""How bad a move was: the searches, the verdicts and the findings."""
