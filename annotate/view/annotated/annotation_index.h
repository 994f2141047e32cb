/* pins.h: the author's notes, matched to the lines and functions of a tally. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"

/* Turns Markdown into the form that the output takes. */
typedef void prose_writer(struct span markdown, struct buffer *out);

struct placed_pin {
    uint32_t function;   /* Or 0 for a line. */
    uint32_t file, line; /* `line` is the number. */
    uint32_t position;
    struct span markdown;
};

struct pins {
    struct span opening;
    ARRAY(struct placed_pin) placed; /* Sorted by function, file and line. */
    prose_writer *write;
};

struct pin_range {
    const struct placed_pin *at;
    uint32_t count;
};

/* From the study's notes, which it borrows. A pin that matches nothing is a warning about
 * `notes_name`, unless `diag` is NULL. Release the result with pins_free. */
struct pins pins_of(const struct tally *tally, prose_writer *write, const char *notes_name,
                    struct diag *diag);
void pins_free(struct pins *pins);

struct pin_range pins_on_function(const struct pins *pins, uint32_t function);
struct pin_range pins_on_lines(const struct pins *pins, uint32_t file, uint32_t first,
                               uint32_t last);

/* Adds {prose, lines}: the written prose, whole and line by line. Null if there is none. */
void pins_add_opening(struct value *to, const char *key, const struct pins *pins);
void pins_add(struct value *to, const char *key, const struct pins *pins, struct pin_range range);
