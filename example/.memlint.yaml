# The example is a project of its own, with faults planted in its memory.
rules:
  budget: {limit-lines: 12}
