"""Unattended visits: settings, kept hands, printing, counts and studies."""
