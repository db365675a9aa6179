"""Parameter learning: the conditional probability tables (CPTs) of a graph that is given."""
