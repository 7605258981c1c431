"""Follows the pen's route over each word."""
