#include "annotate/cli/reporting.h"

#include "annotate/view/totals.h"

bool report_render(struct invocation *invocation, const struct study *study, enum form form,
                   struct buffer *out)
{
    (void)form;
    struct templates *templates = output_templates(invocation);
    struct tally *tally = tally_new(study, 0);
    struct measures measures = measures_of(tally);
    struct value *data = value_new_object(&invocation->arena);
    add_damage(data, study);
    totals_tables(data, &measures);
    bool ok =
        templates && templates_render(templates, "markdown/totals", data, out, invocation->diag);
    measures_free(&measures);
    tally_free(tally);
    return ok;
}
