"""The bundled model, installed as `normalizer.models`."""
