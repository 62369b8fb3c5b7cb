"""Travellers: who owns a case, with no sign-up."""
