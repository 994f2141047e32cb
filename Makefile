# `make` builds build/linelight and installs nothing.

VERSION = 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTEST ?= pytest-3

LIBRARIES = libarchive libxml-2.0 libdw libelf jansson md4c md4c-html nettle libxxhash zlib
HAVE_CAPSTONE := $(shell $(PKG_CONFIG) --exists capstone && echo yes)
LIBRARIES += $(if $(HAVE_CAPSTONE),capstone)

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
OWN_CPPFLAGS := -I. -D_GNU_SOURCE -DLINELIGHT_VERSION='"$(VERSION)"' \
    $(if $(HAVE_CAPSTONE),-DHAVE_CAPSTONE) \
    $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
OWN_CFLAGS = -std=c11 -pthread $(WARNINGS)
OWN_LIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -liberty -lm -pthread

SOURCES := $(sort $(shell find parsers annotate -name '*.c'))
TEMPLATES := $(sort $(shell find templates -type f))
MAIN = $(BUILD)/obj/annotate/cli/main.o
OBJECTS = $(filter-out $(MAIN),$(SOURCES:%.c=$(BUILD)/obj/%.o)) $(BUILD)/obj/builtin.o
LIBRARY = $(BUILD)/liblinelight.a
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/unit/support/*.c))

.PHONY: all test test-unit test-cli clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/linelight

$(BUILD)/linelight: $(MAIN) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(OWN_LIBS) $(LDLIBS) -o $@

$(LIBRARY): $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/obj/builtin.o: $(BUILD)/builtin.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/builtin.c: annotate/render/embed.sh $(TEMPLATES) $(sort $(dir $(TEMPLATES)))
	@mkdir -p $(@D)
	sh $< $(TEMPLATES) > $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(OWN_LIBS) $(shell $(PKG_CONFIG) --libs cmocka) -o $@

test: test-unit test-cli

test-unit: $(UNIT_TESTS)
	@set -e; for program in $^; do $$program; done

test-cli: $(BUILD)/linelight
	LINELIGHT=$(abspath $<) $(PYTEST) -q -p no:cacheprovider tests/cli

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
