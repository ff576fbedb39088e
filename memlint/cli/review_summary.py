"""For the GitHub Action: `memlint review --format json` on stdin becomes Markdown on stdout."""

import json
import sys

from memlint.reports.markdown import review_section

if __name__ == "__main__":
    section = review_section(json.load(sys.stdin.buffer))
    sys.stdout.buffer.write(f"\n{section}\n".encode(errors="backslashreplace"))
