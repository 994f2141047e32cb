PROGRAM = out/visitors
CFLAGS = -O2 -g
SIZES = 250,500,1000,2000

$(PROGRAM): visitors.c | out
	$(CC) $(CFLAGS) $< -o $@

$(PROGRAM)-pg: visitors.c | out
	$(CC) $(CFLAGS) -pg $< -o $@

out/sizes: $(PROGRAM)
	$(LINELIGHT) record -o $@ --sizes $(SIZES) -- $< {size}

.PHONY: growth
growth: out/sizes
	$(LINELIGHT) summary $<
	$(LINELIGHT) annotate $< --file visitors.c

include ../profilers.mk
