#include "parsers/formats/gprof/report.h"

uint32_t gprof_report_symbol(struct gprof_report *report, const struct gprof_label *label)
{
    uint32_t id =
        index_intern(&report->by_index, KEYED(report->symbols, sizeof label->index), &label->index);
    if (id == report->symbols.count) {
        struct gprof_symbol symbol = {.index = label->index,
                                      .label = strings_id(&report->labels, label->text),
                                      .file = NO_ID};
        ARRAY_PUSH(report->symbols, symbol);
    }
    return id;
}

void gprof_report_add_flat(struct gprof_report *report, const struct gprof_row *row)
{
    struct gprof_flat_row flat = {
        .label = strings_id(&report->labels, row->label.text),
        .symbol = row->label.has_index ? gprof_report_symbol(report, &row->label) : NO_ID,
        .self = row->self,
        .calls = row->calls,
    };
    ARRAY_PUSH(report->flat, flat);
}

/*    [4] helper (a.c)            [7] ping                    [6] <cycle 1> */
void gprof_report_add_files(struct gprof_report *report, struct span line)
{
    for (struct span word; (word = span_take_word(&line)).size;) {
        uint64_t index;
        if (!gprof_parse_index(word, &index))
            continue;
        uint32_t id = index_find(&report->by_index, KEYED(report->symbols, sizeof index), &index);
        if (id == NO_ID)
            continue;
        struct gprof_symbol *symbol = &report->symbols.at[id];
        struct span label = report->labels.texts.at[symbol->label], rest = span_trim_left(line);
        if (!span_equal(span_head(rest, label.size), label))
            continue;
        line = rest = span_from(rest, label.size);
        uint64_t next_index;
        if (!span_take(&rest, " (") || !span_contains(rest, ")"))
            continue;
        struct span file = span_take_field(&rest, ')');
        if (!span_to_unsigned(file, &next_index))
            symbol->file = strings_id(&report->labels, file);
        line = symbol->file == NO_ID ? line : rest;
    }
}

/* Symbols that a flat row cannot tell apart, in the order of the call graph. */
struct likeness {
    int64_t self, calls;
    uint32_t label;
    int scale;

    uint32_t first;
};

static struct likeness likeness_of(uint32_t label, struct decimal self, int64_t calls, bool figures)
{
    return figures ? (struct likeness){self.units, calls, label, self.scale, NO_ID}
                   : (struct likeness){.label = label, .first = NO_ID};
}

static void pair_rows(struct gprof_report *report, bool by_figures)
{
    ARRAY(struct likeness) groups = {0};
    struct index index = {0};
    size_t key_size = offsetof(struct likeness, first);
    uint32_t *next = memory_zeroed(report->symbols.count, sizeof *next);
    for (uint32_t id = report->symbols.count; id--;) {
        const struct gprof_symbol *symbol = &report->symbols.at[id];
        if (symbol->in_flat)
            continue;
        struct likeness key = likeness_of(symbol->label, symbol->self, symbol->calls, by_figures);
        uint32_t group = index_intern(&index, KEYED(groups, key_size), &key);
        if (group >= groups.count)
            ARRAY_PUSH(groups, key);
        next[id] = groups.at[group].first;
        groups.at[group].first = id;
    }
    ARRAY_EACH (row, report->flat) {
        struct likeness key = likeness_of(row->label, row->self, row->calls, by_figures);
        uint32_t group = index_find(&index, KEYED(groups, key_size), &key);
        if (row->symbol != NO_ID || group >= groups.count || groups.at[group].first == NO_ID)
            continue;
        row->symbol = groups.at[group].first;
        groups.at[group].first = next[row->symbol];
        report->symbols.at[row->symbol].in_flat = true;
    }
    free(next);
    free(groups.at);
    index_free(&index);
}

/* GNU's flat profile has no indexes, and static functions share names. Their figures tell them
 * apart; the name alone must do for those whose figures differ between the tables. */
void gprof_report_join(struct gprof_report *report)
{
    ARRAY_EACH (row, report->flat)
        if (row->symbol != NO_ID)
            report->symbols.at[row->symbol].in_flat = true;
    pair_rows(report, true);
    pair_rows(report, false);
    ARRAY_EACH (row, report->flat) {
        if (row->symbol == NO_ID) {
            row->symbol = report->symbols.count;
            ARRAY_PUSH(report->symbols,
                       (struct gprof_symbol){.label = row->label, .file = NO_ID, .in_flat = true});
        }
        struct gprof_symbol *symbol = &report->symbols.at[row->symbol];
        symbol->self = row->self;
        symbol->calls = MAX(symbol->calls, row->calls);
    }
}

void gprof_report_free(struct gprof_report *report)
{
    strings_free(&report->labels);
    free(report->symbols.at);
    index_free(&report->by_index);
    free(report->flat.at);
    free(report->arcs.at);
    *report = (struct gprof_report){0};
}
