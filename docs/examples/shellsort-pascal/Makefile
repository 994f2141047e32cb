PROGRAM = out/shellsort
FPC = fpc
FPCFLAGS = -O2 -gw -v0 -l-

$(PROGRAM): shellsort.pas | out
	$(FPC) $(FPCFLAGS) -FEout $<

# Free Pascal has -pg on few targets, and x86-64 Linux is not among them.
$(PROGRAM)-pg: shellsort.pas | out
	$(FPC) $(FPCFLAGS) -pg -FEout -o$(@F) $<

include ../profilers.mk
