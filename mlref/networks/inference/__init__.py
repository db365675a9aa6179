"""Inference: answering questions from a network, exactly or by sampling."""
