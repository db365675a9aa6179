"""The machinery that every tree learner shares: the tree, the growth loop, sending rows down."""
