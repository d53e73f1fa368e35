"""The annotator's workbench: documents, the decisions made on them, and their routes."""
