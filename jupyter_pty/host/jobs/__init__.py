"""Long commands: what they use, how they stand and what has ended them."""
