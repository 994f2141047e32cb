# Installing and packaging.

PREFIX ?= /usr/local
INSTALL ?= install

STAGE = $(DESTDIR)$(PREFIX)
SCHEMAS = $(wildcard docs/schemas/*)
GENERATED = $(BUILD)/share
RELEASE = linelight-$(VERSION)
# SOURCE:PLACE, for every installed file but the program.
INSTALLED = \
    templates/make/linelight.mk:share/linelight/linelight.mk \
    $(foreach schema,$(SCHEMAS),$(schema):share/linelight/schemas/$(notdir $(schema))) \
    $(GENERATED)/linelight.1:share/man/man1/linelight.1 \
    $(GENERATED)/linelight.bash:share/bash-completion/completions/linelight \
    $(GENERATED)/linelight.zsh:$(ZSH_COMPLETIONS)/_linelight
# Debian's zsh looks in another folder under /usr than under any other prefix.
ZSH_COMPLETIONS ?= share/zsh/site-functions

.PHONY: manual install uninstall dist deb

manual: $(GENERATED)/linelight.1 $(GENERATED)/linelight.bash $(GENERATED)/linelight.zsh

$(GENERATED)/linelight.%: docs/manual/linelight.%.in $(wildcard docs/manual/*.awk) \
    docs/manual/generate.sh $(BUILD)/linelight
	@mkdir -p $(@D)
	sh docs/manual/generate.sh $(BUILD)/linelight $< > $@

install: all manual
	$(INSTALL) -D -m 755 $(BUILD)/linelight '$(STAGE)/bin/linelight'
	set -e; for pair in $(INSTALLED); do \
	    $(INSTALL) -D -m 644 "$${pair%%:*}" '$(STAGE)'/"$${pair#*:}"; done
	{ echo 'prefix=$(PREFIX)'; sed 's/@VERSION@/$(VERSION)/' .make/linelight.pc.in; } | \
	    $(INSTALL) -D -m 644 /dev/stdin '$(STAGE)/share/pkgconfig/linelight.pc'

uninstall:
	rm -f '$(STAGE)/bin/linelight' '$(STAGE)/share/pkgconfig/linelight.pc'
	for pair in $(INSTALLED); do rm -f '$(STAGE)'/"$${pair#*:}"; done
	for folder in '$(STAGE)/share/linelight/schemas' '$(STAGE)/share/linelight'; do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --transform 's,^,$(RELEASE)/,S' \
	    --sort=name --owner=0 --group=0 --numeric-owner \
	    $(if $(SOURCE_DATE_EPOCH),--mtime=@$(SOURCE_DATE_EPOCH)) \
	    --exclude=node_modules --exclude=__pycache__ --exclude='docs/examples/*/out' \
	    parsers annotate templates tests docs Makefile LICENSE $(wildcard README.md) \
	    .ci .make .clang-format .clang-tidy .eslintrc.json .flake8 .gitattributes .gitignore

deb:
	@$(PACKAGES) install build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s $(AGAIN) install DESTDIR='$(abspath $(BUILD))/deb/debian/linelight' PREFIX=/usr \
	    ZSH_COMPLETIONS=share/zsh/vendor-completions
	@sh .make/deb.sh $(BUILD)/deb $(VERSION)
