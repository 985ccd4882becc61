"""Train the toxicity classifier: `python -m inkveil.corpus.toxicity DATA -o FOLDER`."""
