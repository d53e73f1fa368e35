"""What one document teaches about its scribe: corrections, habits and new letters."""
