"""Reading words in their document: context, boundaries, the scribe's habits."""
