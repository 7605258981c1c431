"""Printers: sending a PDF at true size, and each printer's setup and colours."""
