"""Reading other languages' text. Nothing here runs it."""
