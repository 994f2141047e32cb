PROGRAM = out/shellsort
FPC = fpc
FPCFLAGS = -O2 -gw -v0 -l-

$(PROGRAM): shellsort.pas | out
	$(FPC) $(FPCFLAGS) -FEout $<

$(PROGRAM)-pg: shellsort.pas | out
	$(FPC) $(FPCFLAGS) -pg -FEout -o$(@F) $<

include ../profilers.mk
