name: action
on: [push, pull_request]
permissions:
  contents: read

jobs:
  example:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: memlint
        uses: ./
        continue-on-error: true
        with:
          paths: example
          sarif-file: memlint.sarif
      - name: The planted faults fail the action
        env:
          OUTCOME: ${{ steps.memlint.outcome }}
        run: test "$OUTCOME" = failure && test -s memlint.sarif
