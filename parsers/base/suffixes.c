#include "parsers/base/suffixes.h"

#include "parsers/base/path.h"

#define KEY_SIZE offsetof(struct suffix, components)

uint32_t suffixes_add(struct suffixes *suffixes, const char *path, uint32_t kind)
{
    struct suffix suffix = {.kind = kind, .shorter = NO_ID};
    for (struct span rest = span_of(path); rest.size;) {
        suffix.first = strings_id(&suffixes->names, path_take_last(&rest));
        suffix.components++;
        uint32_t id = ARRAY_INTERN(suffixes->all, &suffixes->index, KEY_SIZE, suffix);
        suffixes->all.at[id].paths++;
        suffix.shorter = id;
    }
    return suffix.shorter;
}

uint32_t suffixes_find(const struct suffixes *suffixes, const char *path, uint32_t kind)
{
    struct suffix suffix = {.kind = kind, .shorter = NO_ID};
    for (struct span rest = span_of(path); rest.size;) {
        suffix.first = strings_find(&suffixes->names, path_take_last(&rest));
        uint32_t id = index_find(&suffixes->index, KEYED(suffixes->all, KEY_SIZE), &suffix);
        if (id == NO_ID)
            break;
        suffix.shorter = id;
    }
    return suffix.shorter;
}

void suffixes_free(struct suffixes *suffixes)
{
    free(suffixes->all.at);
    index_free(&suffixes->index);
    strings_free(&suffixes->names);
    *suffixes = (struct suffixes){0};
}
