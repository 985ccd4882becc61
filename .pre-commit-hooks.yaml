- id: inkveil
  name: inkveil
  description: Refuse a commit whose text files hold personal data. Prints places and labels, never the values.
  entry: inkveil detect --check --format list
  language: python
  types: [text]
  # One process loads the model once and uses several threads.
  require_serial: true
