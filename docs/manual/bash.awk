# The arms of the bash completion's `case "$command $previous"`. See help.awk.

function write_commands(    c, o, all, pattern) {
    for (c = 1; c <= commands; c++) {
        all = ""
        for (o = 1; o <= options[c]; o++) {
            all = all " " flags[c, o]
            if (argument[c, o] == "")
                continue
            pattern = "'" name[c] " " replace(flags[c, o], " ", "' | '" name[c] " ") "'"
            if (choices[c, o] != "")
                print "    " pattern ") words='" choices[c, o] "' ;;"
            else
                print "    " pattern ") ;;"
        }
        print "    '" name[c] " '*) options='" substr(all, 2) "' ;;"
    }
    all = ""
    for (c = 1; c <= commands; c++)
        all = all name[c] " "
    print "    ' '*) words='" all "-h --help --version' ;;"
}
