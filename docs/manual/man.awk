# The man page's section on each command. See help.awk.

function roff(text) {
    text = replace(text, "\\", "\\e")
    text = replace(text, "-", "\\-")
    text = replace(text, "'", "\\(aq")
    return "\\&" replace(text, "\n", "\n\\&")
}

function write_commands(    c, o) {
    for (c = 1; c <= commands; c++) {
        print ".SS " name[c]
        print "\\fB" roff(usage[c]) "\\fR"
        print ".PP"
        print roff(summary[c])
        for (o = 1; o <= options[c]; o++) {
            print ".TP"
            printf "\\fB%s\\fR", roff(replace(flags[c, o], " ", ", "))
            print (argument[c, o] == "" ? "" : " \\fI" roff(argument[c, o]) "\\fR")
            print roff(meaning[c, o])
        }
        print ".PP\nExample:\n.RS\n.EX"
        print roff(example[c])
        print ".EE\n.RE"
    }
}
