"""One click: the flood fill, and the kinds of board that it works on."""
