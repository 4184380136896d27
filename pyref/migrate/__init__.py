"""A legacy script in, readable Python out. Migration never runs the script."""
