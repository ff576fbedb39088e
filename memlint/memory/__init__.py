"""The DSH memory stores: reading, writing, and the text that is generated in them."""
