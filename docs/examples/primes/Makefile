PROGRAM = out/primes
CXXFLAGS = -O2 -g
PROFILE_CMD = $(PROGRAM)-pg
PROFILE_WITH = gprof

$(PROGRAM)-pg: primes.cpp | out
	$(CXX) $(CXXFLAGS) -pg $< -o $@

# The other profilers get a build without -pg, whose timer can kill a program under Valgrind.
$(PROGRAM): primes.cpp | out
	$(CXX) $(CXXFLAGS) $< -o $@

include ../profilers.mk
