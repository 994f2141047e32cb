# The zsh completion's list of commands, and each one's _arguments specifications. See help.awk.

function quoted(text) {
    return "'" replace(text, "'", "'\\''") "'"
}

function description(text) {
    return replace(replace(replace(text, "[", "\\["), "]", "\\]"), ":", "\\:")
}

function action(c, o) {
    if (choices[c, o] != "")
        return "(" choices[c, o] ")"
    if (argument[c, o] == "DIR")
        return "_files -/"
    return argument[c, o] ~ /FILE|DIR|PATH|OLD|INPUT/ ? "_files" : " "
}

function write_option(c, o,    count, each, i, value) {
    if (argument[c, o] != "")
        value = ":" description(argument[c, o]) ":" action(c, o)
    count = split(flags[c, o], each, " ")
    for (i = 1; i <= count; i++)
        print "    " quoted("*" each[i] "[" description(meaning[c, o]) "]" value)
}

function write_commands(    c, o) {
    print "subcommands=("
    for (c = 1; c <= commands; c++)
        print "  " quoted(name[c] ":" summary[c])
    print ")\ncase $words[2] in"
    for (c = 1; c <= commands; c++) {
        print "  " name[c] ") specs=("
        for (o = 1; o <= options[c]; o++)
            write_option(c, o)
        print "  ) ;;"
    }
    print "esac"
}
