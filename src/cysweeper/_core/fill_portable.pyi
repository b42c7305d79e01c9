FLOOD_FILL: object
