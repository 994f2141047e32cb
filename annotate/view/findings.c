#include "annotate/view/findings.h"

struct stated_findings findings_of(struct arena *arena, const struct selection *selection)
{
    (void)arena;
    (void)selection;
    return (struct stated_findings){0};
}
