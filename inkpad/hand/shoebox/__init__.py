"""A box of pictures and ink files, sorted by writer and made ready to learn from."""
