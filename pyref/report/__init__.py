"""Results in; one self-contained HTML page, and the same findings as JSON, out."""
