#include "annotate/symbols/dwarf/optimisation.h"

#include "annotate/symbols/dwarf/entry.h"
#include "parsers/base/span.h"

#include <dwarf.h>

/* GNU C17 12.2.0 -mtune=generic -g -O2
 * The last -O counts, and none means -O0. With -gno-record-gcc-switches there are no options. */
static bool options_say_off(struct span producer)
{
    bool off = span_contains(producer, " -");
    for (struct span word; (word = span_take_word(&producer)).size;)
        if (span_starts(word, "-O"))
            off = span_is(word, "-O0");
    return off;
}

bool optimisation_was_off(Dwarf_Die *function)
{
    Dwarf_Die unit;
    Dwarf_Half version;
    if (!dwarf_cu_die(function->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL))
        return false;
    struct span producer = span_of(entry_text(&unit, DW_AT_producer));
    if (span_starts(producer, "GNU "))
        return options_say_off(producer);
    /* clang records no options, but in DWARF 5 it describes the calls of all that it optimises. */
    return span_contains(producer, "clang version") && version >= 5 &&
           !dwarf_hasattr(function, DW_AT_call_all_calls);
}
