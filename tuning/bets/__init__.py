"""`plywood-lab bets`: fitting the odds by which the search prunes, orders and reduces."""
