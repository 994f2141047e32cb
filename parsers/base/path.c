#include "parsers/base/path.h"

const char *path_basename(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

const char *path_folder(struct arena *arena, const char *path)
{
    size_t size = (size_t)(path_basename(path) - path);
    return size ? arena_copy(arena, (struct span){path, size > 1 ? size - 1 : 1}) : ".";
}

struct span path_take_last(struct span *path)
{
    size_t slash = span_find_last(*path, '/');
    struct span name = slash == SPAN_NOT_FOUND ? *path : span_from(*path, slash + 1);
    path->size = slash == SPAN_NOT_FOUND ? 0 : slash;
    return name;
}

const char *path_normalise(struct arena *arena, const char *path)
{
    char *result = arena_alloc(arena, strlen(path) + 2, 1);
    bool absolute = *path == '/' || *path == '\\';
    result[0] = '/';
    char *start = result + absolute;
    size_t size = 0;
    while (*path) {
        struct span name = {path, strcspn(path, "/\\")};
        path += name.size + (path[name.size] != '\0');
        if (!name.size || span_is(name, "."))
            continue;
        struct span parent = {start, size};
        if (span_is(name, "..") && (size || absolute) && !span_is(path_take_last(&parent), "..")) {
            size = parent.size;
            continue;
        }
        if (size)
            start[size++] = '/';
        memcpy(start + size, name.at, name.size);
        size += name.size;
    }
    start[size] = '\0';
    return result;
}

uint32_t path_components(const char *path)
{
    return path_common_suffix(path, path);
}

uint32_t path_common_suffix(const char *a, const char *b)
{
    struct span left = span_of(a), right = span_of(b);
    uint32_t count = 0;
    while (left.size && right.size && span_equal(path_take_last(&left), path_take_last(&right)))
        count++;
    return count;
}
