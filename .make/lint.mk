# `make lint`. Each C file has a stamp under build/lint/, so only what changed is checked again.

LINT = $(BUILD)/lint
LINTED = $(sort $(shell find parsers annotate templates tests docs .make .ci \
    \( -path tests/fixtures -o -name node_modules -o -name out -o -name __pycache__ \) -prune \
    -o -type f -print))
# The files with that ending, and those whose first line names that interpreter.
scripts = $(sort $(filter %.$1,$(LINTED)) \
    $(shell awk '/^.!.*$2$$/ { print FILENAME } { nextfile }' $(LINTED)))
LINT_FLAGS = $(OWN_CPPFLAGS) $(OWN_CFLAGS) -Werror

.PHONY: lint lint-all lint-c lint-layers lint-shell lint-python lint-js

lint:
	@$(PACKAGES) install build lint
	@$(MAKE) -k $(AGAIN) --output-sync=target lint-all
	@echo 'lint: no findings'

lint-all: lint-layers lint-shell lint-python lint-js lint-c

lint-c: $(patsubst %,$(LINT)/%.formatted,$(filter %.c %.h %.cpp,$(LINTED))) \
    $(patsubst %,$(LINT)/%.checked,$(filter %.c,$(LINTED)))

$(LINT)/%.formatted: % .clang-format
	@mkdir -p $(@D)
	@clang-format --dry-run --Werror $<
	@touch $@

# gcc finds some faults only while it optimises. clang checks the build without Capstone too.
$(LINT)/%.checked: % .clang-tidy .make/lint.mk
	@mkdir -p $(@D)
	@gcc $(LINT_FLAGS) -O2 -S -o /dev/null -MMD -MP -MT $@ -MF $@.d $<
	@clang $(LINT_FLAGS) -fsyntax-only $<
	@! grep -q HAVE_CAPSTONE $< || clang $(LINT_FLAGS) -UHAVE_CAPSTONE -fsyntax-only $<
	@clang-tidy --quiet $< -- $(OWN_CPPFLAGS) -std=c11 >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-layers:
	@! grep -rnE 'include *["<](\.\./)*annotate/' parsers || \
	    { echo 'parsers/ must not include annotate/'; exit 1; }

lint-shell:
	@shellcheck $(call scripts,sh,sh)

lint-python:
	@flake8 $(call scripts,py,python3)

# Debian's eslint finds its modules by itself only under Debian's node.
lint-js:
	@NODE_PATH=/usr/share/nodejs eslint --max-warnings 0 $(filter %.js %.mjs,$(LINTED))
