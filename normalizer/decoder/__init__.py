"""The search for the modern spellings that best explain an original."""
