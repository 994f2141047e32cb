#include "annotate/view/words/growth_fields.h"

#include <math.h>

void growth_add_columns(struct value *columns)
{
    value_add_text(columns, NULL, "growth");
    value_add_text(columns, NULL, "growth_words");
}

void growth_add_fields(struct value *record, struct growth growth)
{
    value_add_double(record, "growth", growth.is_good ? fmax(growth.exponent, 0) : NAN, 2);
    value_add_text(record, "growth_words", growth_words(value_arena(record), &growth));
}
