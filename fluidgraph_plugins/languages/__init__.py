"""Translations, one package for each language."""
