"""The language server: `checking` asks the Session, `protocol` words the answers, and `server` sends them."""
