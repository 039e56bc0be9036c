"""The values that every step shares. Nothing here reads a file or starts a process."""
