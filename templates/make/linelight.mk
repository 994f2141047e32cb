# Profiling targets for any GNU Makefile. Set the variables, then include this file:
#
#     PROFILE_CMD = ./prog input.txt
#     PROFILE_WITH = callgrind perf
#     include $(PREFIX)/share/linelight/linelight.mk
#
# profile            records PROFILE_CMD if need be, and prints the findings
# profile-report     writes HTML and Markdown reports
# profile-archive    saves the run under a new name
# profile-baseline   saves the run as the one to compare with
# profile-diff       shows what changed since the baseline
# profile-compare    records the build of a git revision and the current one in turn, and diffs them
# profile-check      fails if a budget is exceeded
# profile-history    shows the trend over the archives
# profile-clean      removes all but the archives and the baseline

linelight_default_goal := $(.DEFAULT_GOAL)
linelight_beside := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../bin/linelight)

# The program on PATH, or else the one that was installed with this file.
LINELIGHT ?= $(or $(shell command -v linelight),$(wildcard $(linelight_beside)),linelight)
PROFILE_WITH ?= callgrind
PROFILE_REPEAT ?=
# What profile-compare builds aside, and the targets that it makes there.
PROFILE_REVISION ?= HEAD
PROFILE_BUILD ?=
# A change in any of these files calls for a new profile.
PROFILE_PROGRAM ?= $(call linelight_locate,$(firstword $(PROFILE_CMD)))
PROFILE_INPUTS ?=

PROFILE_DIR ?= profiles
PROFILE_ARCHIVES ?= $(PROFILE_DIR)/archives
PROFILE_BASELINE ?= $(PROFILE_DIR)/baseline.tar.gz

PROFILE_SOURCES ?=
PROFILE_EVENTS ?=
PROFILE_NOTES ?=
PROFILE_LABEL ?=
# Rules, each in quotes: 'Ir +2%' 'D1mr 30% file src/io.c'
PROFILE_BUDGETS ?= $(if $(PROFILE_BUDGETS_FILE),,$(linelight_default_budget))
PROFILE_BUDGETS_FILE ?=

# Further options for `linelight record`, `compare`, `report`, `diff` and `check`.
PROFILE_RECORD_FLAGS ?=
PROFILE_COMPARE_FLAGS ?=
PROFILE_REPORT_FLAGS ?=
PROFILE_DIFF_FLAGS ?=
PROFILE_CHECK_FLAGS ?=

# The default budget is on the steadiest event that the chosen tools give.
linelight_budget.callgrind = 'Ir +2%'
linelight_budget.cachegrind = 'Ir +2%'
linelight_budget.perf = 'samples +10%'
linelight_budget.gprof = 'seconds +10%'
linelight_budget.perf-stat = 'task-clock +25%'
linelight_budget.dhat = 'peak-bytes +5%'
linelight_budget.massif = 'peak-bytes +5%'
linelight_budget.strace = 'delay +25%'
linelight_default_budget = $(linelight_budget.$(firstword \
    $(filter $(linelight_tools),callgrind cachegrind perf gprof perf-stat dhat massif strace)))

linelight_comma := ,
linelight_space := $(subst ., ,.)
linelight_hash := \#
linelight_tools = $(strip $(subst $(linelight_comma), ,$(PROFILE_WITH)))
linelight_quote = '$(subst ','\'',$1)'
# Keeps other makes out of a folder until the shell ends, through the descriptor $1.
linelight_lock = exec $1< $2 && flock $1
linelight_option = $(if $2,$1 $(call linelight_quote,$2))
# A word with a slash is a file. The shell would look for any other on PATH.
linelight_locate = $(if $(findstring /,$1),$1,$(if $1,$(filter /%,$(shell command -v $1))))

linelight_latest := $(PROFILE_DIR)/latest
linelight_run := $(linelight_latest)/run
linelight_recorded := $(linelight_latest)/recorded
linelight_settings := $(linelight_latest)/settings

# The command's words, parted at quotes and operators. What follows < is made to look like a path.
linelight_marks := ' " ` ( ) | & ; > = $(linelight_hash)
linelight_part = $(if $2,$(call linelight_part,$(subst $(firstword $2), ,$1),$(wordlist 2,99,$2)),$1)
linelight_words := $(subst <, ./,$(subst </, /,$(subst < ,<,$(strip \
    $(call linelight_part,$(PROFILE_CMD),$(linelight_marks))))))
# Those that are files, or paths to nothing yet, and that make can take as names.
linelight_named := $(shell for word in $(foreach word,$(linelight_words),'$(word)'); do \
    case $$word in (*[]:%$$*?[\\]*|*/) continue;; (*/*) [ -e "$$word" ] || echo "$$word";; esac; \
    [ ! -f "$$word" ] || echo "$$word"; done)
linelight_watched := $(PROFILE_PROGRAM) $(PROFILE_INPUTS) $(linelight_named)
linelight_absent := $(filter-out $(PROFILE_PROGRAM) $(PROFILE_INPUTS) $(wildcard $(linelight_named)), \
    $(linelight_named))
linelight_is_quoted = $(findstring ',$(PROFILE_CMD))$(findstring ",$(PROFILE_CMD))

linelight_events = $(addprefix --event ,$(PROFILE_EVENTS))
linelight_notes = $(call linelight_option,--notes,$(PROFILE_NOTES))
linelight_how = --with $(subst $(linelight_space),$(linelight_comma),$(linelight_tools)) \
    $(addprefix --repeat ,$(PROFILE_REPEAT)) $(addprefix --source-dir ,$(PROFILE_SOURCES))
linelight_record = $(LINELIGHT) record $(linelight_how) $(PROFILE_RECORD_FLAGS) \
    -o $(linelight_run) -- $(PROFILE_CMD)
linelight_report = $(LINELIGHT) report $(linelight_run) $(linelight_events) $(linelight_notes) \
    $(PROFILE_REPORT_FLAGS)
linelight_archive = $(LINELIGHT) archive $(linelight_run) $(linelight_notes) \
    $(call linelight_option,--label,$(PROFILE_LABEL))
linelight_diff = $(LINELIGHT) diff $(PROFILE_BASELINE) $(linelight_run) $(linelight_events) \
    $(PROFILE_DIFF_FLAGS)

linelight_targets := profile $(addprefix profile-,report archive baseline diff compare check history clean)
.PHONY: $(linelight_targets) linelight-always

# Rewritten only when the command differs from the one that was recorded.
$(linelight_settings): linelight-always
	$(if $(PROFILE_CMD),,$(error Set PROFILE_CMD to the command to profile, such as ./prog input.txt))
	$(if $(filter-out $(linelight_watched),$(PROFILE_PROGRAM) $(PROFILE_INPUTS)),$(error \
	    Set PROFILE_CMD, PROFILE_INPUTS and the variables in them before including linelight.mk))
	$(if $(linelight_is_quoted),,$(if $(filter | || && %;,$(PROFILE_CMD)),$(error \
	    PROFILE_CMD has several commands, and only the first would be profiled; \
	    use < and >, or sh -c '...')))
	@mkdir -p $(@D)
	@wanted=$(call linelight_quote,$(strip $(linelight_record))); \
	    [ "$$(cat $@ 2>/dev/null)" = "$$wanted" ] || \
	    { rm -f $(linelight_recorded); printf '%s\n' "$$wanted" > $@; }

# A stamp, since a recording that failed half-way may leave the folder behind.
$(linelight_recorded): $(linelight_watched) $(linelight_settings)
	@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),:,printf '%s\n') \
	    $(call linelight_quote,$(strip $(linelight_record)))
	@$(call linelight_lock,9,$(@D)) && rm -rf $@ $(linelight_run) && \
	    eval $(call linelight_quote,$(linelight_record)) 9<&- && touch $@

# Built if there is a rule. Otherwise nothing shows that the recording is current, so it is renewed.
$(sort $(linelight_absent)):

profile: $(linelight_recorded)
	@$(LINELIGHT) summary $(linelight_run) $(linelight_events)

profile-report: $(linelight_recorded)
	@$(linelight_report) -o $(linelight_latest)/report/
	@$(linelight_report) -o $(linelight_latest)/report.md
	@echo 'Wrote $(linelight_latest)/report/index.html and $(linelight_latest)/report.md' >&2

# Names sort by time. The number parts archives that were made within one second.
profile-archive: $(linelight_recorded)
	@mkdir -p $(PROFILE_ARCHIVES)
	@$(call linelight_lock,9,$(linelight_latest)) && $(call linelight_lock,8,$(PROFILE_ARCHIVES)) || exit; \
	    stem=$(PROFILE_ARCHIVES)/$$(date -u +%Y%m%dT%H%M%SZ); number=1; \
	    while [ -e $$stem-$$number.tar.gz ]; do number=$$((number + 1)); done; \
	    $(linelight_archive) -o $$stem-$$number.tar.gz && echo "Wrote $$stem-$$number.tar.gz" >&2

profile-baseline: $(linelight_recorded)
	@mkdir -p $(dir $(PROFILE_BASELINE))
	@$(linelight_archive) -o $(PROFILE_BASELINE)
	@echo 'Wrote $(PROFILE_BASELINE)' >&2

profile-diff: $(linelight_recorded)
	@[ -e $(PROFILE_BASELINE) ] || { echo "There is no $(PROFILE_BASELINE):" \
	    "run 'make profile-baseline' before you edit." >&2; exit 2; }
	@$(linelight_diff)
	@$(linelight_diff) -o $(linelight_latest)/diff.html
	@$(linelight_diff) -o $(linelight_latest)/diff.md
	@echo 'Wrote $(linelight_latest)/diff.html and $(linelight_latest)/diff.md' >&2

# The revision is built in a temporary clone, by its own Makefile. A file that it then lacks, such
# as data that git does not track, is copied from here, unless that is a program.
linelight_compared := $(linelight_latest)/compare
linelight_own = $(sort $(filter-out /%,$(linelight_watched)) $(filter $(CURDIR)/%,$(linelight_watched)))
linelight_local = $(patsubst $(CURDIR)/%,%,$(linelight_own))
linelight_built = $(patsubst $(CURDIR)/%,$$aside/%,$(or $(PROFILE_BUILD),$(foreach \
    file,$(linelight_own),$(if $(shell test -f $(file) -a -x $(file) && echo y),$(file)))))
linelight_command = $(call linelight_quote,$(subst $(CURDIR)/,./,$(PROFILE_CMD)))
# A recipe that names $(MAKE) itself would run even under `make -n`.
linelight_make = $(MAKE)
profile-compare: $(linelight_watched) $(linelight_settings)
	@[ -n '$(strip $(linelight_built))' ] || { echo "PROFILE_CMD names no program of this project;" \
	    "set PROFILE_PROGRAM or PROFILE_BUILD to what is to be built." >&2; exit 2; }
	@set -e; unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; \
	    revision=$(call linelight_quote,$(PROFILE_REVISION)); \
	    commit=$$(git rev-parse --verify --quiet "$$revision^{commit}") || \
	    { echo "PROFILE_REVISION is '$$revision', which is no git revision here." >&2; exit 2; }; \
	    clone=$$(mktemp -d); trap 'rm -rf "$$clone"' EXIT; trap 'exit 2' HUP TERM; trap : INT; \
	    git clone --quiet --shared --no-checkout "$$(git rev-parse --show-toplevel)" "$$clone"; \
	    git -C "$$clone" checkout --quiet --detach $$commit; \
	    here=$$(git rev-parse --show-prefix); aside=$$(cd "$$clone/$$here" && pwd -P); \
	    echo "Building $$revision aside" >&2; \
	    MAKEFLAGS=$(call linelight_quote,$(filter -j%,$(MAKEFLAGS)) -- $(MAKEOVERRIDES)) \
	        $(linelight_make) -C "$$aside" --no-print-directory $(linelight_built) >&2; \
	    for file in $(linelight_local); do [ -e "$$aside/$$file" ] || [ ! -e "$$file" ] || \
	        { [ -f "$$file" ] && [ -x "$$file" ]; } || \
	        { mkdir -p "$$(dirname "$$aside/$$file")"; cp -RLp "$$file" "$$aside/$$file"; }; done; \
	    $(LINELIGHT) compare $(linelight_how) $(linelight_events) $(PROFILE_COMPARE_FLAGS) \
	        --old-dir "$$aside" --old-source-dir "$$clone" $(addprefix --old-source-dir ,$(PROFILE_SOURCES)) \
	        -o $(linelight_compared) -- $(linelight_command) $(linelight_command)
	@$(foreach form,html md,$(LINELIGHT) diff $(linelight_compared)/old $(linelight_compared)/new \
	    $(linelight_events) $(PROFILE_DIFF_FLAGS) -o $(linelight_compared)/diff.$(form) &&) \
	    echo 'Wrote $(linelight_compared)/diff.html and $(linelight_compared)/diff.md' >&2

# Fixed limits need no baseline. Without one, linelight refuses a growth rule.
profile-check: $(linelight_recorded)
	@if [ -e $(PROFILE_BASELINE) ]; then set -- --baseline $(PROFILE_BASELINE); else \
	    echo "There is no $(PROFILE_BASELINE); 'make profile-baseline' saves one." >&2; fi; \
	    for rule in $(PROFILE_BUDGETS); do set -- "$$@" --budget "$$rule"; done; \
	    $(LINELIGHT) check $(linelight_run) "$$@" \
	    $(call linelight_option,--budgets,$(PROFILE_BUDGETS_FILE)) $(PROFILE_CHECK_FLAGS)

profile-history:
	@set -- $(PROFILE_ARCHIVES)/*.tar.gz; [ -e "$$1" ] || { echo "There is no archive in" \
	    "$(PROFILE_ARCHIVES): run 'make profile-archive' first." >&2; exit 2; }; \
	    $(LINELIGHT) history "$$@" $(linelight_events) && \
	    $(LINELIGHT) history "$$@" $(linelight_events) -o $(linelight_latest)/history.html
	@echo 'Wrote $(linelight_latest)/history.html' >&2

profile-clean:
	rm -rf $(linelight_latest)

# Under -j, these targets still run in the order in which they were asked for.
linelight_goals := $(filter $(linelight_targets),$(MAKECMDGOALS))
linelight_earlier :=
$(foreach goal,$(linelight_goals),$(if $(filter $(goal),$(linelight_earlier)),, \
    $(eval $(goal): | $(linelight_earlier))$(eval linelight_earlier += $(goal))))
$(linelight_settings): | $(filter profile-clean,$(firstword $(linelight_goals)))

.DEFAULT_GOAL := $(linelight_default_goal)
