"""End-to-end tests of the cudalint program."""
