"""Uploaded manuscripts that are normalized in the background."""
