#include "parsers/formats/perf_script/facts.h"

#include "parsers/model/builder.h"

void perf_facts_add(struct profile *profile, struct span name, struct span value)
{
    value = span_trim(value);
    if (span_is(name, "cmdline")) {
        size_t dashes = span_find(value, " -- ");
        build_fact(profile, 0, SPAN(FACT_COMMAND),
                   span_from(value, dashes == SPAN_NOT_FOUND ? 0 : dashes + strlen(" -- ")));
    } else if (span_is(name, "perf version") && value.size) {
        const char *creator = arena_printf(&profile->arena, "perf %.*s", SPAN_ARG(value));
        build_fact(profile, 0, SPAN(FACT_CREATOR), span_of(creator));
    } else if (span_is(name, "cpudesc")) {
        build_fact(profile, 0, SPAN(FACT_CPU), value);
    }
}
