"""Translated text and tables that describe data, runs and analyses."""
