#!/bin/sh
# usage: generate.sh LINELIGHT linelight.1.in|linelight.bash.in|linelight.zsh.in
# Fills in the template from the program's own help, so that the two cannot drift apart.
set -eu

linelight=$1 template=$2
here=$(dirname "$0")
case $template in
*.1.in) writer=man.awk ;;
*.bash.in) writer=bash.awk ;;
*.zsh.in) writer=zsh.awk ;;
esac

version=$("$linelight" --version)
commands=$("$linelight" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')
help=$(for command in $commands; do "$linelight" "$command" --help || exit; done)
printf '%s\n' "$help" |
    awk -v template="$template" -v version="$version" -f "$here/help.awk" -f "$here/$writer"
