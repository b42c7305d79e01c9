"""The README's chart: the time of one click against the size of the board."""

OURS = {"color": "#0b6e4f", "linewidth": 3}
FLOOR = {"color": "#777777", "linestyle": ":"}


def draw(seconds, path):
    """`seconds` maps sizes such as "10x10" to each rival's time."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    lines = {}
    for size, times in seconds.items():
        for name, time in times.items():
            lines.setdefault(name, {})[int(size.split("x")[0])] = time
    lines.pop("fill-voids", None)  # it makes the right click on few of these boards
    for name in sorted(lines, key=lambda name: -lines[name][100]):
        style = {"cysweeper": OURS, "memcpy": FLOOR}.get(name, {"linewidth": 1.3})
        label = "memcpy of the board" if name == "memcpy" else name
        axes.loglog(list(lines[name]), list(lines[name].values()), marker=".", label=label, **style)
    axes.set_xticks(list(lines["cysweeper"]), labels=[f"{side}²" for side in lines["cysweeper"]])
    axes.set_yticks([1e-6, 1e-3, 1], labels=["1 µs", "1 ms", "1 s"])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title("One click that opens most of a board with 5% mines (lower is better)")
    axes.set(xlabel="Cells", ylabel="Time")
    figure.legend(frameon=False, loc="outside right center")
    figure.savefig(path)
