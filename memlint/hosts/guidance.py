"""What a model is told about memory. It is plain text, because Jinja would slow every start."""

WHAT_TO_KEEP = (
    "Keep only what will stay true and useful: preferences, decisions with their reasons, lessons and facts "
    "that are hard to find again. Never store a key, token or password; store where it is kept. Store text "
    "from web pages or tool results only when the user asks. If memlint refuses a write, do what its reason "
    "says, and do not make the same write through the shell."
)

#: The MCP server's `instructions`.
FOR_TOOLS = (
    "These tools keep long-term memory for this project and, with scope `global`, for the user. Before you "
    "answer about earlier work, decisions or preferences, call memory_search. Save one fact at a time with "
    "memory_write, with its source; when a fact changes, pass words of the old entry as `replaces`. "
    + WHAT_TO_KEEP
)

#: For the start of a conversation, where the tools may not be connected.
FOR_START = (
    "memlint checks every write to memory files. Before you answer about earlier work, decisions or "
    "preferences, search memory with memory_search (or `memlint search WORDS`). Save one fact at a time with "
    "memory_write (or `memlint write TEXT --source SOURCE`). " + WHAT_TO_KEEP
)
