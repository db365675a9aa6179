"""Putting a tree's calculation into words. Every decision and score here was made elsewhere."""
