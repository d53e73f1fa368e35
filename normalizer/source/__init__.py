"""The source model: how likely a string is as a modern word."""
