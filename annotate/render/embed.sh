#!/bin/sh
# usage: embed.sh templates/FILE... > builtin.c
# Writes the table that builtin.h declares.
set -eu

echo '#include "annotate/render/builtin.h"'
number=0
for file; do
    number=$((number + 1))
    echo "static const unsigned char file${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo 'const struct builtin_file builtin_files[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "{\"${file#templates/}\", file$number, sizeof file$number - 1},"
done
echo '{0, 0, 0}};'
