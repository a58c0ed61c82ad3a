"""Telling a person's phone, chat or mail that a job needs them."""
