#include "annotate/archive/xml/tables_write.h"

#include "parsers/base/utf8.h"

enum {
    /* libxml2 holds an element's text whole, and refuses 10 MB of it. */
    ELEMENT_BYTES = 64 * 1024,
};

struct table_writer {
    struct xml_out *out;
    const struct profile *profile;
    const char *element;
    struct buffer rows;
    uint32_t *location_ids; /* In the file, by id in the profile. */
};

static void add_digits(struct table_writer *writer, const char *sign, uint64_t number,
                       unsigned base)
{
    char text[24], *end = text + sizeof text, *start = end;
    *--start = ' ';
    do {
        *--start = "0123456789abcdef"[base == 10 ? number % 10 : number % 16];
        number = base == 10 ? number / 10 : number / 16;
    } while (number);
    if (*sign)
        *--start = *sign;
    buffer_add(&writer->rows, span_between(start, end));
}

static void add_number(struct table_writer *writer, int64_t number)
{
    add_digits(writer, number < 0 ? "-" : "", decimal_magnitude(number), 10);
}

static void add_address(struct table_writer *writer, uint64_t address)
{
    add_digits(writer, "", address, 16);
}

static void add_costs(struct table_writer *writer, const struct costs *table, uint32_t id)
{
    const int64_t *costs = costs_read(table, id);
    uint32_t width = table->width;
    while (width && !costs[width - 1])
        width--;
    for (uint32_t i = 0; i < width; i++)
        add_number(writer, costs[i]);
}

static void flush_rows(struct table_writer *writer)
{
    if (!writer->rows.size)
        return;
    xml_open(writer->out, writer->element);
    xml_put_plain(writer->out, SPAN("\n"));
    xml_put_content(writer->out, buffer_span(&writer->rows));
    xml_close(writer->out);
    writer->rows.size = 0;
}

static void end_row(struct table_writer *writer)
{
    writer->rows.at[writer->rows.size - 1] = '\n';
    if (writer->rows.size >= ELEMENT_BYTES)
        flush_rows(writer);
}

static void write_location(struct table_writer *writer, uint32_t id)
{
    const struct location *location = &writer->profile->locations.at[id];
    add_number(writer, writer->location_ids[id]);
    add_number(writer, location->function);
    add_number(writer, location->file);
    add_number(writer, location->line);
    add_number(writer, writer->location_ids[location->inlined_at]);
    add_number(writer, location->address_kind);
    add_address(writer, location->address);
    add_number(writer, location->symbol_offset);
    add_number(writer, location->flags);
    add_costs(writer, &writer->profile->self, id);
    end_row(writer);
}

/* Each chain is written from its far end, so that a row refers only to earlier ones. */
static void write_locations(struct table_writer *writer)
{
    const struct profile *profile = writer->profile;
    AUTO_FREE struct id_list chain = {0};
    uint32_t written = 0;
    write_location(writer, UNKNOWN);
    for (uint32_t first = 1; first < profile->locations.count; first++) {
        for (uint32_t id = first; id != UNKNOWN && !writer->location_ids[id];
             id = profile->locations.at[id].inlined_at)
            ARRAY_PUSH(chain, id);
        while (chain.count) {
            uint32_t id = chain.at[--chain.count];
            writer->location_ids[id] = ++written;
            write_location(writer, id);
        }
    }
}

static void write_arcs(struct table_writer *writer)
{
    for (uint32_t id = 0; id < writer->profile->arcs.count; id++) {
        const struct arc *arc = &writer->profile->arcs.at[id];
        add_number(writer, writer->location_ids[arc->site]);
        add_number(writer, arc->callee);
        add_number(writer, arc->reenters);
        add_number(writer, arc->count);
        add_costs(writer, &writer->profile->arc_costs, id);
        end_row(writer);
    }
}

static void write_inclusive(struct table_writer *writer)
{
    for (uint32_t id = 0; id < writer->profile->stated_inclusive.rows; id++) {
        add_number(writer, id);
        add_costs(writer, &writer->profile->stated_inclusive, id);
        end_row(writer);
    }
}

static void write_stacks(struct table_writer *writer)
{
    const struct profile *profile = writer->profile;
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        struct stack stack = profile->stacks.at[id];
        add_number(writer, stack.depth);
        for (uint32_t i = 0; i < stack.depth; i++)
            add_number(writer, writer->location_ids[profile->frames.at[stack.first + i]]);
        add_costs(writer, &profile->stack_costs, id);
        end_row(writer);
    }
}

static void write_labelled(struct table_writer *writer)
{
    for (uint32_t id = 0; id < writer->profile->labelled.count; id++) {
        add_number(writer, writer->profile->labelled.at[id].stack);
        add_number(writer, writer->profile->labelled.at[id].labels);
        add_costs(writer, &writer->profile->labelled_costs, id);
        end_row(writer);
    }
}

static void write_snapshots(struct table_writer *writer)
{
    ARRAY_EACH (snapshot, writer->profile->snapshots) {
        add_number(writer, snapshot->time);
        add_number(writer, snapshot->value);
        end_row(writer);
    }
}

static void write_jumps(struct table_writer *writer)
{
    ARRAY_EACH (jump, writer->profile->jumps) {
        add_number(writer, writer->location_ids[jump->site]);
        add_address(writer, jump->target);
        add_number(writer, jump->conditional);
        add_number(writer, jump->executed);
        add_number(writer, jump->taken);
        end_row(writer);
    }
}

static void write_instructions(struct table_writer *writer)
{
    ARRAY_EACH (instruction, writer->profile->instructions) {
        add_number(writer, instruction->object);
        add_address(writer, instruction->address);
        utf8_add_printable(&writer->rows, span_of(instruction->text));
        buffer_add_char(&writer->rows, ' ');
        end_row(writer);
    }
}

void tables_write(struct xml_out *out, const struct profile *profile)
{
    static const struct {
        const char *element;
        void (*write)(struct table_writer *writer);
    } tables[] = {
        {"locations", write_locations}, {"arcs", write_arcs},
        {"inclusive", write_inclusive}, {"stacks", write_stacks},
        {"jumps", write_jumps},         {"instructions", write_instructions},
        {"labelled", write_labelled},   {"snapshots", write_snapshots},
    };
    struct table_writer writer = {
        .out = out,
        .profile = profile,
        .location_ids = memory_zeroed(profile->locations.count, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        writer.element = tables[i].element;
        tables[i].write(&writer);
        flush_rows(&writer);
    }
    free(writer.location_ids);
    buffer_free(&writer.rows);
}
