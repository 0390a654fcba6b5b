"""Readers of C and C++ sources: their macros, scopes, types, names and includes."""
