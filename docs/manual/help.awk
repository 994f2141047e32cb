# Reads the help of every command, then prints the template with @VERSION@ filled in and the line
# @COMMANDS@ replaced by what the writer's write_commands() prints.
#
# For command c of `commands`:    name[c], usage[c], summary[c], example[c]
# For its option o of options[c]: flags[c, o], argument[c, o], meaning[c, o], choices[c, o]

# usage: linelight top [OPTION...] INPUT...
/^usage: / {
    c = ++commands
    name[c] = $3
    usage[c] = substr($0, length("usage: ") + 1)
    part = "summary"
    next
}

/^(Options|Examples?):$/ {
    part = $0
    next
}

NF == 0 { next }

part == "summary" { summary[c] = summary[c] (summary[c] == "" ? "" : " ") $0 }

part ~ /^Example/ { example[c] = example[c] (example[c] == "" ? "" : "\n") substr($0, 3) }

#   -j, --jobs N   Threads to use
#   --color WHEN   Colour [auto|always|never]
part == "Options:" && /^  -/ {
    o = ++options[c]
    match(substr($0, 3), /  +/)
    meaning[c, o] = substr($0, 2 + RSTART + RLENGTH)
    count = split(substr($0, 3, RSTART - 1), words, /,? /)
    for (i = 1; i <= count; i++) {
        if (words[i] ~ /^-/)
            flags[c, o] = flags[c, o] (i > 1 ? " " : "") words[i]
        else
            argument[c, o] = words[i]
    }
    if (match(meaning[c, o], /\[[^] ]+\|[^] ]+\]$/))
        choices[c, o] = replace(substr(meaning[c, o], RSTART + 1, RLENGTH - 2), "|", " ")
}

# Plain text on both sides: awks disagree about backslashes in gsub.
function replace(text, old, new,    done, at) {
    while ((at = index(text, old)) > 0) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

END {
    if (!commands) {
        print "help.awk: the help names no command" > "/dev/stderr"
        exit 1
    }
    while ((getline line < template) > 0) {
        if (line == "@COMMANDS@")
            write_commands()
        else
            print replace(line, "@VERSION@", version)
    }
}
