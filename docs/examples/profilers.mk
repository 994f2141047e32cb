# What the examples share. Each sets PROGRAM, and has rules for it and for a -pg build of it.
#
#     make callgrind    runs that profiler as you would by hand, and prints the listing;
#                       likewise cachegrind, perf and gprof
#     make profile      and the other targets of linelight.mk

LINELIGHT ?= ../../../build/linelight
LINELIGHT_MK ?= ../../../templates/make/linelight.mk

PROFILE_CMD ?= $(PROGRAM)
PROFILE_DIR = out
PROFILE_RECORD_FLAGS = $(if $(findstring callgrind,$(PROFILE_WITH)), \
    $(addprefix --tool-flag callgrind=,$(CALLGRIND_FLAGS)))
include $(LINELIGHT_MK)

.PHONY: callgrind cachegrind perf gprof clean
.DELETE_ON_ERROR:

out/callgrind.out: $(PROGRAM)
	valgrind -q --tool=callgrind $(CALLGRIND_FLAGS) --callgrind-out-file=$@ $<

out/cachegrind.out: $(PROGRAM)
	valgrind -q --tool=cachegrind --cache-sim=yes --cachegrind-out-file=$@ $<

# cpu-clock needs no hardware counters, so it works in a virtual machine too.
out/perf.txt: $(PROGRAM)
	perf record -q -N -e cpu-clock:u -o out/perf.data $<
	perf script -i out/perf.data --show-mmap-events > $@

out/gmon.out: $(PROGRAM)-pg
	cd out && ./$(<F)

callgrind cachegrind: %: out/%.out
	$(LINELIGHT) annotate $<

perf: out/perf.txt
	$(LINELIGHT) annotate $<

gprof: out/gmon.out
	$(LINELIGHT) annotate $< --binary $(PROGRAM)-pg

out:
	mkdir -p $@

clean:
	rm -rf out
