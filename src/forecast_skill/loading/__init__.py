"""From a CSV file, as people save it, to rows of the host table or of a table of series."""
