"""Measuring a model against the normalizations of linguists."""

from normalizer.evaluation.measures import evaluate
from normalizer.evaluation.report import Mistake, Report

__all__ = ["Mistake", "Report", "evaluate"]
