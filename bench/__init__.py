"""The benchmark. See README.md in this folder."""
