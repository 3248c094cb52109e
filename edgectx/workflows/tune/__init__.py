"""Finds engine settings with which a required length passes the gate."""
