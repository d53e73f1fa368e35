"""Learning a model from pairs of original and normalized words."""

from normalizer.training.settings import Settings
lazy from normalizer.training.derived import train_on_base
lazy from normalizer.training.files import train

__all__ = ["Settings", "train", "train_on_base"]
