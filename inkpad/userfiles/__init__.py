"""The one way in for people's texts and lists: a file is known by its content, and gives what it shows."""
