"""Questions to the user's own language model. Nothing of them is stored or logged."""
