# `make lint`. Each C file has a stamp under build/lint/, so only what changed is checked again.

# How far clang's analyzer follows the paths through one function. Its own default, 225000, takes
# seven times as long, nearly all of it in going over the same lines again.
ANALYZER_NODES ?= 25000

LINT = $(BUILD)/lint
LINTED = $(sort $(shell find parsers annotate templates tests docs .make .ci \
    \( -path tests/fixtures -o -name node_modules -o -name out -o -name __pycache__ \) -prune \
    -o -type f -print))
# The files with that ending, and those whose first line names that interpreter.
scripts = $(sort $(filter %.$1,$(LINTED)) \
    $(shell awk '/^.!.*$2$$/ { print FILENAME } { nextfile }' $(LINTED)))
LINT_FLAGS = $(OWN_CPPFLAGS) $(OWN_CFLAGS) -Werror

.PHONY: lint lint-all lint-c lint-format lint-layers lint-shell lint-python lint-js

lint:
	@$(PACKAGES) install build lint
	@$(MAKE) -k $(AGAIN) --output-sync=target lint-all
	@echo 'lint: no findings'

lint-all: lint-layers lint-shell lint-python lint-js lint-c

lint-c: lint-format $(patsubst %,$(LINT)/%.checked-$(ANALYZER_NODES),$(filter %.c,$(LINTED)))

lint-format:
	@clang-format --dry-run --Werror $(filter %.c %.h %.cpp,$(LINTED))

# gcc finds some faults only while it optimises. clang-tidy gives clang's warnings with its own.
$(LINT)/%.checked-$(ANALYZER_NODES): % .clang-tidy .make/lint.mk
	@mkdir -p $(@D)
	@gcc $(LINT_FLAGS) -O2 -S -o /dev/null -MMD -MP -MT $@ -MF $@.d $<
	@! grep -q HAVE_CAPSTONE $< || clang $(LINT_FLAGS) -UHAVE_CAPSTONE -fsyntax-only $<
	@clang-tidy --quiet $< -- $(OWN_CPPFLAGS) $(OWN_CFLAGS) -Xclang -analyzer-config \
	    -Xclang max-nodes=$(ANALYZER_NODES) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-layers:
	@.make/layout.py

lint-shell:
	@shellcheck $(call scripts,sh,sh)

lint-python:
	@flake8 $(call scripts,py,python3)

# Debian's eslint finds its modules by itself only under Debian's node, and its default
# format needs packages that it only recommends.
lint-js:
	@NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 \
	    $(filter %.js %.mjs,$(LINTED))
