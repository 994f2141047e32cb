PROGRAM = out/words
CXXFLAGS = -O2 -g

$(PROGRAM): words.cpp | out
	$(CXX) $(CXXFLAGS) $< -o $@

$(PROGRAM)-pg: words.cpp | out
	$(CXX) $(CXXFLAGS) -pg $< -o $@

include ../profilers.mk
