"""What can be translated, by subject. Every module here is found without being listed."""
