"""The data types that all steps of a grade share. Nothing here reads a file or starts a process."""
