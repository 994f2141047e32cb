/* value.h: the tree of data that templates and the JSON, TSV and CSV writers receive.
 *
 * Values live in an arena. Keys and text are borrowed and must outlive the tree, unless a function
 * says that it copies. To add to a list, pass NULL as the key. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/decimal.h"

enum value_kind {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT,
};

struct value {
    const char *key;
    struct value *next; /* In the list or object that holds it. */
    enum value_kind kind;
    bool is_source; /* Text from a listing, which a page shows as it is. */
    union {
        bool truth;
        struct decimal number;
        struct span text; /* Any bytes: the escapers make them valid. */
        struct {
            struct value *first, *last;
            struct arena *arena;
        } members;
    };
};

#define VALUE_EACH(member, container)                                                              \
    for (struct value * (member) = (container)->members.first; (member); (member) = (member)->next)

NEVER_NULL struct value *value_new_object(struct arena *arena);
NEVER_NULL struct value *value_new_list(struct arena *arena);

NEVER_NULL struct value *value_add_object(struct value *to, const char *key);
NEVER_NULL struct value *value_add_list(struct value *to, const char *key);
void value_add_null(struct value *to, const char *key);
void value_add_bool(struct value *to, const char *key, bool truth);
void value_add_int(struct value *to, const char *key, int64_t number);
void value_add_decimal(struct value *to, const char *key, struct decimal number);
/* Rounds to `scale` decimals. Null if the number is not finite or does not fit. */
void value_add_double(struct value *to, const char *key, double number, int scale);
void value_add_text(struct value *to, const char *key, const char *text); /* NULL gives null. */
void value_add_span(struct value *to, const char *key, struct span text);
void value_add_copy(struct value *to, const char *key, struct span text); /* Copies the text. */
void value_add_printf(struct value *to, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

/* These two give null for "" and for 0, which stand for what is not known. */
void value_add_known_text(struct value *to, const char *key, const char *text);
void value_add_known_int(struct value *to, const char *key, int64_t number);
/* Adds a list of the texts, and returns it. */
struct value *value_add_texts(struct value *to, const char *key, const char *const *texts,
                              size_t count);

/* Adds a value that is finished, sharing its members. NULL gives null. */
void value_add(struct value *to, const char *key, const struct value *value);

/* Adds each member of a finished object in that way. */
void value_add_members(struct value *to, const struct value *object);

/* The first member of an object under the key, or NULL. */
struct value *value_get(const struct value *object, const char *key);

/* Null, false, empty text and an empty list are false. All else is true, 0 too. */
bool value_is_true(const struct value *value);

static inline struct arena *value_arena(const struct value *container)
{
    return container->members.arena;
}
