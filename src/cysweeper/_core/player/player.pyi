IDEAS: tuple[str, ...]

class Without:
    strategy: int
    def __init__(self, *ideas: str) -> None: ...
