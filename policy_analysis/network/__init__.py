"""The multilingual network that reads units, questions and settings' wording."""
