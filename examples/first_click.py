"""A board before and after one click. `make run` runs this."""

import cysweeper

click = 4, 4
board = cysweeper.encode(cysweeper.generate(9, 14, 14, seed=2, click=click, first_click="opening"))
before = cysweeper.decode(board)
opened = cysweeper.reveal(board, *click)

print(f"{'Before':32}After a click on {click}, which opens {opened} cells\n")
for old, new in zip(before, cysweeper.decode(board), strict=True):
    print(f"{' '.join(old):32}{' '.join(new)}")
print("\nM mine, E hidden, B blank, 1-8 mines nearby")
