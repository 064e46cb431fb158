- id: mlmistakes-lint
  name: mlmistakes-lint
  description: Find data leakage and other silent ML mistakes in scripts and notebooks.
  # Without --force-exclude, the files that pre-commit names would bypass the project's excludes.
  entry: mlmistakes-lint check --force-exclude
  language: python
  types_or: [python, jupyter]
  # The linter starts its own workers, and prints one summary.
  require_serial: true
