/* site.h: renders the pages of a report's site, several at a time, and writes them. */
#pragma once

#include "annotate/host/progress.h"
#include "annotate/render/templates.h"
#include "annotate/view/html/plan.h"

struct website {
    const char *folder;
    const struct plan *plan;
    struct templates *templates;
    const struct value *overview; /* The index's data. */
    const struct value *common;   /* What each other page's data starts with. */
    unsigned jobs;
    struct progress *progress;
};

/* False, with a message, on failure; an earlier site in the folder is then untouched. */
bool site_write(const struct website *site, struct diag *diag);
