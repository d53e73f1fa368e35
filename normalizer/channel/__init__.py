"""The channel model: how scribes write modern words."""
