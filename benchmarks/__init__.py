"""cysweeper beside its peers. `make bench` runs it all; docs/performance.md gives the method."""
