"""Putting pruning decisions into words. Every cost and verdict here was reached elsewhere."""
