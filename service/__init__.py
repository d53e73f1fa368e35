"""The HTTP API and the workbench, installed as `normalizer.service`."""
