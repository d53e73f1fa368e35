"""The one table reader: cells from TSV, CSV or XLSX, then the header, then the columns."""
