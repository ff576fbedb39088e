# pre-commit splits file lists, and leaves deletions and symlinks out of them. So memlint runs once and
# asks git itself. Without `verbose` it hides the output of a hook that passes, as one with warnings does.
- id: memlint
  name: memlint
  description: Check the agent memory that git tracks.
  entry: memlint check --tracked
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: memlint-fix
  name: memlint --fix
  description: Apply the safe fixes to the agent memory that git tracks, and check it.
  entry: memlint check --tracked --fix
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
