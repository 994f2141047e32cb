#include "parsers/base/strings.h"

static uint32_t find_hashed(const struct strings *strings, struct span text, uint32_t hash)
{
    struct index_search search = index_search(&strings->index, hash);
    for (uint32_t id; index_next(&search, &id);)
        if (span_equal(strings->texts.at[id], text))
            return id;
    return NO_ID;
}

uint32_t strings_find(const struct strings *strings, struct span text)
{
    return find_hashed(strings, text, index_hash(text.at, text.size));
}

uint32_t strings_id(struct strings *strings, struct span text)
{
    uint32_t hash = index_hash(text.at, text.size);
    uint32_t id = find_hashed(strings, text, hash);
    if (id != NO_ID)
        return id;
    index_add(&strings->index, hash, strings->texts.count);
    ARRAY_PUSH(strings->texts, (struct span){arena_copy(&strings->arena, text), text.size});
    return strings->texts.count - 1;
}

const char *strings_intern(struct strings *strings, struct span text)
{
    uint32_t id = strings_id(strings, text);
    return strings->texts.at[id].at;
}

void strings_free(struct strings *strings)
{
    free(strings->texts.at);
    index_free(&strings->index);
    arena_free(&strings->arena);
    *strings = (struct strings){0};
}
