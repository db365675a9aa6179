"""The earlier core, for the families that do not use the growth loop yet."""
