# make              builds build/linelight, and installs nothing
# make demo         profiles the examples, and writes reports under build/demo/
# make test         unit, command-line and browser tests
# make lint, fuzz, bench
# make install, uninstall, dist, deb
#
# demo, test, lint, fuzz, bench and deb first install the Debian packages that they lack, unless
# INSTALL_PACKAGES=no. docs/install.md lists the variables.

VERSION = 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTEST ?= pytest-3
INSTALL_PACKAGES ?= yes
JOBS ?= $(shell nproc)

LIBRARIES = libarchive libxml-2.0 libdw libelf jansson md4c md4c-html nettle libxxhash libzstd zlib \
    yaml-0.1
HAVE_CAPSTONE := $(shell $(PKG_CONFIG) --exists capstone 2>/dev/null && echo yes)
LIBRARIES += $(if $(HAVE_CAPSTONE),capstone)

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
OWN_CPPFLAGS := -I. -D_GNU_SOURCE -DLINELIGHT_VERSION='"$(VERSION)"' \
    $(if $(HAVE_CAPSTONE),-DHAVE_CAPSTONE) \
    $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null))
OWN_CFLAGS = -std=c11 -pthread $(WARNINGS)
OWN_LIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -liberty -lm -pthread

SOURCES := $(sort $(shell find parsers annotate -name '*.c'))
TEMPLATES := $(sort $(shell find templates -type f))
MAIN = $(BUILD)/obj/annotate/cli/main.o
OBJECTS = $(filter-out $(MAIN),$(SOURCES:%.c=$(BUILD)/obj/%.o)) $(BUILD)/obj/builtin.o
LIBRARY = $(BUILD)/liblinelight.a
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(OWN_LIBS) $(LDLIBS) -o $@
# Named for the settings that reach the code, so that a change in them compiles it again.
CONFIGURED = $(BUILD)/configured-$(VERSION)$(if $(HAVE_CAPSTONE),-capstone)

PACKAGES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' PYTEST='$(PYTEST)' \
    INSTALL_PACKAGES='$(INSTALL_PACKAGES)' sh .make/packages.sh
# A target that installs packages does its work in a second make, where pkg-config sees them.
AGAIN = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
# Tests and the demo compile programs to profile. Our own flags, a sanitizer's above all, must
# not reach those.
OUTSIDE = env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u BUILD -u CC -u CFLAGS -u CPPFLAGS \
    -u LDFLAGS -u LDLIBS -u PREFIX -u DESTDIR -u SANITIZERS LINELIGHT='$(abspath $(BUILD)/linelight)'

.PHONY: all packages demo clean
.DELETE_ON_ERROR:

all: $(BUILD)/linelight

$(BUILD)/linelight: $(MAIN) $(LIBRARY)
	$(LINK)

$(LIBRARY): $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c $(CONFIGURED)
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/obj/builtin.o: $(BUILD)/builtin.c $(CONFIGURED)
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/builtin.c: annotate/render/embed.sh $(TEMPLATES) $(sort $(dir $(TEMPLATES)))
	@mkdir -p $(@D)
	sh $< $(TEMPLATES) > $@

$(CONFIGURED):
	@$(PACKAGES) check build
	@mkdir -p $(@D)
	@rm -f $(BUILD)/configured-*
	@touch $@

packages:
	@$(PACKAGES) install build

demo:
	@$(PACKAGES) install build demo
	@echo 'Building $(BUILD)/linelight'
	@$(MAKE) -s $(AGAIN) all
	@$(OUTSIDE) sh docs/examples/demo.sh $(BUILD)/demo

clean:
	rm -rf $(BUILD) tests/browser/node_modules

include .make/test.mk .make/lint.mk .make/install.mk
-include $(shell find $(BUILD)/obj $(LINT) -name '*.d' 2>/dev/null)
