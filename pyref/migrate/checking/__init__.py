"""Running a script and its translation, and comparing the variables that they end with."""
