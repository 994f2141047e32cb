#include "annotate/view/data/value.h"

#include <math.h>

static struct value *new_container(struct arena *arena, enum value_kind kind)
{
    struct value *value = arena_alloc(arena, 1, sizeof *value);
    value->kind = kind;
    value->members.arena = arena;
    return value;
}

struct value *value_new_object(struct arena *arena)
{
    return new_container(arena, VALUE_OBJECT);
}

struct value *value_new_list(struct arena *arena)
{
    return new_container(arena, VALUE_LIST);
}

static struct value *append(struct value *to, const char *key, enum value_kind kind)
{
    struct value *value = new_container(to->members.arena, kind);
    value->key = key;
    *(to->members.last ? &to->members.last->next : &to->members.first) = value;
    to->members.last = value;
    return value;
}

struct value *value_add_object(struct value *to, const char *key)
{
    return append(to, key, VALUE_OBJECT);
}

struct value *value_add_list(struct value *to, const char *key)
{
    return append(to, key, VALUE_LIST);
}

void value_add_null(struct value *to, const char *key)
{
    append(to, key, VALUE_NULL);
}

void value_add_bool(struct value *to, const char *key, bool truth)
{
    append(to, key, VALUE_BOOL)->truth = truth;
}

void value_add_int(struct value *to, const char *key, int64_t number)
{
    value_add_decimal(to, key, (struct decimal){number, 0});
}

void value_add_decimal(struct value *to, const char *key, struct decimal number)
{
    append(to, key, VALUE_NUMBER)->number = number;
}

void value_add_double(struct value *to, const char *key, double number, int scale)
{
    double units = round(number * pow(10, scale));
    if (fabs(units) < 9e18)
        value_add_decimal(to, key, (struct decimal){(int64_t)units, scale});
    else
        value_add_null(to, key);
}

void value_add_text(struct value *to, const char *key, const char *text)
{
    if (text)
        value_add_span(to, key, span_of(text));
    else
        value_add_null(to, key);
}

void value_add_span(struct value *to, const char *key, struct span text)
{
    append(to, key, VALUE_TEXT)->text = text;
}

void value_add_copy(struct value *to, const char *key, struct span text)
{
    value_add_span(to, key, (struct span){arena_copy(to->members.arena, text), text.size});
}

void value_add_printf(struct value *to, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    value_add_text(to, key, arena_vprintf(to->members.arena, format, arguments));
    va_end(arguments);
}

void value_add_known_text(struct value *to, const char *key, const char *text)
{
    value_add_text(to, key, *text ? text : NULL);
}

void value_add_known_int(struct value *to, const char *key, int64_t number)
{
    if (number)
        value_add_int(to, key, number);
    else
        value_add_null(to, key);
}

struct value *value_add_texts(struct value *to, const char *key, const char *const *texts,
                              size_t count)
{
    struct value *list = value_add_list(to, key);
    for (size_t i = 0; i < count; i++)
        value_add_text(list, NULL, texts[i]);
    return list;
}

void value_add(struct value *to, const char *key, const struct value *value)
{
    struct value *copy = append(to, key, VALUE_NULL);
    if (value) {
        *copy = *value;
        copy->key = key;
        copy->next = NULL;
    }
}

void value_add_members(struct value *to, const struct value *object)
{
    VALUE_EACH (member, object)
        value_add(to, member->key, member);
}

struct value *value_get(const struct value *object, const char *key)
{
    if (object->kind != VALUE_OBJECT)
        return NULL;
    VALUE_EACH (member, object)
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

bool value_is_true(const struct value *value)
{
    switch (value->kind) {
    case VALUE_NULL:
        return false;
    case VALUE_BOOL:
        return value->truth;
    case VALUE_TEXT:
        return value->text.size > 0;
    case VALUE_LIST:
        return value->members.first != NULL;
    default:
        return true;
    }
}
