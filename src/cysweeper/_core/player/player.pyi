IDEAS: tuple[str, ...]
