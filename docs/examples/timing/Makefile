PROGRAM = out/sums
CFLAGS = -O1 -g -fno-inline
CALLGRIND_FLAGS = --cache-sim=yes

$(PROGRAM): sums.c | out
	$(CC) $(CFLAGS) $< -o $@

$(PROGRAM)-pg: sums.c | out
	$(CC) $(CFLAGS) -pg $< -o $@

include ../profilers.mk

# Prints the speed-up, and leaves a chart in out/timings.html.
.PHONY: timings
timings: $(PROGRAM)
	$< > out/timings.log
	$(LINELIGHT) timings out/timings.log
	$(LINELIGHT) timings out/timings.log -o out/timings.html
