#include "parsers/model/doubts.h"

#include "parsers/base/decimal.h"

static int by_kind(const void *left, const void *right)
{
    const struct doubt *a = left, *b = right;
    return ORDER(a->kind, b->kind);
}

static uint64_t add_counts(uint64_t a, uint64_t b)
{
    return (uint64_t)decimal_saturating_add((int64_t)a, (int64_t)b);
}

void doubts_add(struct doubts *doubts, struct doubt doubt)
{
    ARRAY_EACH (known, *doubts) {
        if (known->kind != doubt.kind)
            continue;
        known->count = add_counts(known->count, doubt.count);
        known->whole = add_counts(known->whole, doubt.whole);
        if (strcmp(doubt.text, known->text) < 0)
            known->text = doubt.text;
        return;
    }
    ARRAY_PUSH(*doubts, doubt);
    ARRAY_SORT(*doubts, by_kind);
}

const struct doubt *doubts_find(const struct doubts *doubts, enum doubt_kind kind)
{
    ARRAY_EACH (doubt, *doubts)
        if (doubt->kind == kind)
            return doubt;
    return NULL;
}
