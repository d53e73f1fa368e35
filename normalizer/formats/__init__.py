"""Reading manuscripts and training data, and writing normalized documents."""
