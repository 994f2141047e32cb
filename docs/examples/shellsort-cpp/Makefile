PROGRAM = out/shellsort
CXXFLAGS = -O2 -g

$(PROGRAM): shellsort.cpp | out
	$(CXX) $(CXXFLAGS) $< -o $@

$(PROGRAM)-pg: shellsort.cpp | out
	$(CXX) $(CXXFLAGS) -pg $< -o $@

include ../profilers.mk
