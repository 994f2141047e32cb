PROGRAM = out/primes
GPROF_PROGRAM = $(PROGRAM)
CXXFLAGS = -pg -O2 -g
PROFILE_WITH = gprof

$(PROGRAM): primes.cpp | out
	$(CXX) $(CXXFLAGS) $< -o $@

include ../profilers.mk
