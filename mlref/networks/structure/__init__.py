"""Structure learning: finding the graph, by a score or by tests of independence."""
