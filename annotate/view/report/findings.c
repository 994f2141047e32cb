#include "annotate/view/report/findings.h"

#include "annotate/analysis/findings/seek.h"

enum {
    SHARE_DECIMALS = 4,
};

static struct finding_place place_of(const struct tally *tally, struct spot spot)
{
    const struct tally_function *function = &tally->functions.at[spot.function];
    if (!spot.line)
        return (struct finding_place){spot.function, function->file, function->line};
    const struct tally_line *line = &tally->lines.at[spot.line];
    return (struct finding_place){spot.function, line->file, line->number};
}

void findings_add(struct value *to, const struct selection *selection, finding_link *link,
                  void *context)
{
    const struct tally *tally = selection->tally;
    AUTO_FREE struct findings findings = findings_seek(value_arena(to), selection);
    value_add_bool(to, "has_findings", findings.count > 0);
    struct value *list = value_add_list(to, "findings");
    ARRAY_EACH (finding, findings) {
        struct value *item = value_add_object(list, NULL);
        struct finding_place place = place_of(tally, finding->place);
        const char *name = tally->functions.at[place.function].name;
        value_add_text(item, "kind", finding->kind);
        value_add_text(item, "text", finding->text);
        bool repeats = finding != findings.at && strcmp(finding[-1].hint, finding->hint) == 0;
        value_add_text(item, "hint", repeats ? "" : finding->hint);
        value_add_double(item, "share", finding->share, SHARE_DECIMALS);
        value_add_text(item, "function", *name ? name : NULL);
        value_add_text(item, "file", place.file ? tally->files.at[place.file].path : NULL);
        if (place.line)
            value_add_int(item, "line", place.line);
        else
            value_add_null(item, "line");
        value_add_text(item, "url", link ? link(context, &place) : NULL);
    }
}
