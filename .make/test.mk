# Tests, fuzzing and benchmarks.

FUZZ_SECONDS ?= 60
TEST_SECONDS ?= 300

UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/unit/support/*.c))
FUZZERS = $(basename $(notdir $(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_SUPPORT = $(patsubst %.c,$(BUILD)/obj/%.o, \
    $(filter-out tests/fuzz/fuzz_%,$(wildcard tests/fuzz/*.c)))
BROWSER_MODULES = tests/browser/node_modules/.package-lock.json

SANITIZE = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
# Thousands of short runs start sooner where the sanitizers' tables need no relocation.
SANITIZED = BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' LDFLAGS='$(LDFLAGS) -no-pie'
TESTED = $(if $(filter yes,$(SANITIZERS)),$(SANITIZED))
# A file's tests stay with one worker, so that what they share is built and recorded once.
RUN_PYTEST = $(OUTSIDE) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cli \
    $(PYTEST) -q -rsfE -p no:cacheprovider --timeout=$(TEST_SECONDS) -n $(JOBS) --dist=loadfile
# Runs each of the prerequisites that match $1 with the command $2, under the time limit.
run_each = set -e; for program in $(filter $1,$^); do \
    $(OUTSIDE) timeout --foreground --verbose --kill-after=10 $(TEST_SECONDS) $2 $$program; done

.PHONY: test test-programs test-unit test-cli test-browser test-sanitized test-races test-install
.PHONY: test-limits run-races fuzz fuzz-run bench
.SECONDARY: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/unit/*.c tests/fuzz/*.c)) \
    $(UNIT_SUPPORT) $(FUZZERS:%=$(BUILD)/%)

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(shell $(PKG_CONFIG) --libs cmocka)

test:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(AGAIN) $(TESTED) test-programs
	@$(MAKE) --no-print-directory -j1 $(TESTED) test-unit test-cli test-browser

test-programs: $(BUILD)/linelight $(UNIT_TESTS)

test-unit: $(UNIT_TESTS)
	@$(call run_each,%)

test-cli: $(BUILD)/linelight
	@$(RUN_PYTEST) tests/cli

test-browser: $(BUILD)/linelight $(BROWSER_MODULES) $(wildcard tests/browser/*.test.mjs)
	@$(call run_each,%.test.mjs,node)

$(BROWSER_MODULES): tests/browser/package.json tests/browser/package-lock.json
	cd tests/browser && npm ci --no-audit --no-fund --ignore-scripts

# A sanitizer exits with 1 unless told otherwise, and some tests expect that status.
test test-sanitized: export ASAN_OPTIONS = exitcode=99
test test-sanitized: export UBSAN_OPTIONS = exitcode=99:print_stacktrace=1
test-sanitized:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(AGAIN) $(SANITIZED) test-programs
	@$(MAKE) --no-print-directory -j1 $(SANITIZED) test-unit test-cli

# The files with tests of work and memory, which a sanitized build has to skip.
test-limits:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(AGAIN) all
	@$(RUN_PYTEST) tests/cli/test_growth.py tests/cli/test_limits.py

# ThreadSanitizer over each path that has threads. Unoptimised code is built the soonest.
test-races: export TSAN_OPTIONS = exitcode=99:halt_on_error=1
test-races:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(AGAIN) BUILD=$(BUILD)/tsan CFLAGS='-O0 -g1 -fsanitize=thread' all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan run-races

run-races:
	@$(RUN_PYTEST) tests/cli/test_jobs.py

test-install:
	@$(PACKAGES) install build test deb
	@$(RUN_PYTEST) tests/install

fuzz:
	@$(PACKAGES) install build fuzz
	@$(MAKE) -s $(AGAIN) BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzz-run

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(FUZZ_SUPPORT) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer

fuzz-run: $(FUZZERS:%=run-%)
	$(if $^,,$(error There is no tests/fuzz/fuzz_*.c to run))

# New inputs go to the first folder, so the seeds stay as they are.
run-fuzz_%: $(BUILD)/fuzz_%
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=6000 -artifact_prefix=$<- \
	    $<.corpus $(or $(wildcard tests/fuzz/seeds/$*),tests/fixtures/cases) 2>$<.log \
	    || { tail -n 60 $<.log; exit 1; }
	@echo "$(<F): $$(tail -n 1 $<.log)"

bench:
	@$(PACKAGES) install build bench
	@$(MAKE) -s $(AGAIN) all
	@$(OUTSIDE) tests/bench/run $(WORKLOADS)
	@$(if $(ROWS),:,$(OUTSIDE) tests/bench/verdicts)
