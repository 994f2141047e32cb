PROGRAM = out/coprime
CFLAGS = -O1 -g -fno-inline
CALLGRIND_FLAGS = --instr-atstart=no

$(PROGRAM): coprime.c | out
	$(CC) $(CFLAGS) $< -lm -o $@

$(PROGRAM)-pg: coprime.c | out
	$(CC) $(CFLAGS) -pg $< -lm -o $@

include ../profilers.mk
