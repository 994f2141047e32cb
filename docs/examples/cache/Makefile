PROGRAM = out/orders
CFLAGS = -O1 -g -fno-inline
CALLGRIND_FLAGS = --cache-sim=yes
PROFILE_WITH = cachegrind
PROFILE_EVENTS = D1mr Ir
PROFILE_BUDGETS = 'D1mr +2%'

$(PROGRAM): orders.c | out
	$(CC) $(CFLAGS) $< -o $@

$(PROGRAM)-pg: orders.c | out
	$(CC) $(CFLAGS) -pg $< -o $@

include ../profilers.mk
