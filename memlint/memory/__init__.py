"""The memory stores: reading, searching, writing, and the text that is generated in them."""
