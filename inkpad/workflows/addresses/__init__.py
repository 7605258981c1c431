"""The address book, and the envelopes that it addresses."""
