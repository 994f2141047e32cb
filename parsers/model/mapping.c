#include "parsers/model/mapping.h"

#include "parsers/model/builder.h"

struct mapping mapping_between(struct profile *to, const struct profile *from)
{
    struct mapping mapping = {.to = to, .from = from};
    mapping.objects = arena_alloc(&mapping.arena, from->objects.count, sizeof(uint32_t));
    mapping.files = arena_alloc(&mapping.arena, from->files.count, sizeof(uint32_t));
    mapping.functions = arena_alloc(&mapping.arena, from->functions.count, sizeof(uint32_t));
    mapping.locations = arena_alloc(&mapping.arena, from->locations.count, sizeof(uint32_t));
    return mapping;
}

void mapping_free(struct mapping *mapping)
{
    free(mapping->chain.at);
    arena_free(&mapping->arena);
}

uint32_t mapping_object(struct mapping *mapping, uint32_t id)
{
    if (id == UNKNOWN || mapping->objects[id])
        return mapping->objects[id];
    const struct object *object = &mapping->from->objects.at[id];
    mapping->objects[id] = build_object(mapping->to, span_of(object->path));
    struct object *copy = &mapping->to->objects.at[mapping->objects[id]];
    if (!*copy->build_id)
        copy->build_id = build_text(mapping->to, span_of(object->build_id));
    return mapping->objects[id];
}

/* Two different texts under one path are two files: their line numbers do not correspond. */
static uint32_t file_for(struct mapping *mapping, const struct source_file *file)
{
    const char *path = file->path;
    for (unsigned version = 2;; version++) {
        uint32_t id = build_file(mapping->to, span_of(path));
        const struct source_file *known = &mapping->to->files.at[id];
        if (file->state != SOURCE_FOUND || known->state != SOURCE_FOUND ||
            (span_equal(known->text, file->text) && known->lines_above == file->lines_above))
            return id;
        path = arena_printf(&mapping->arena, "%s (%u)", file->path, version);
    }
}

uint32_t mapping_file(struct mapping *mapping, uint32_t id)
{
    if (id == UNKNOWN || mapping->files[id])
        return mapping->files[id];
    const struct source_file *file = &mapping->from->files.at[id];
    mapping->files[id] = file_for(mapping, file);
    struct source_file *copy = &mapping->to->files.at[mapping->files[id]];
    if (copy->state == SOURCE_FOUND || file->state == SOURCE_NOT_SOUGHT)
        return mapping->files[id];
    const char *path = copy->path;
    *copy = *file;
    copy->path = path;
    copy->found_as = build_text(mapping->to, span_of(file->found_as));
    copy->problem = build_text(mapping->to, span_of(file->problem));
    if (file->state == SOURCE_FOUND)
        build_source_text(mapping->to, mapping->files[id], file->text);
    return mapping->files[id];
}

uint32_t mapping_function(struct mapping *mapping, uint32_t id)
{
    if (id == UNKNOWN || mapping->functions[id])
        return mapping->functions[id];
    struct function function = mapping->from->functions.at[id];
    function.name = build_text(mapping->to, span_of(function.name));
    function.file = mapping_file(mapping, function.file);
    function.object = mapping_object(mapping, function.object);
    return mapping->functions[id] = build_function_from(mapping->to, function);
}

/* A rewritten location may be inlined at a later one, so each chain is carried from its far end. */
uint32_t mapping_location(struct mapping *mapping, uint32_t id)
{
    const struct location *locations = mapping->from->locations.at;
    for (uint32_t at = id; at != UNKNOWN && !mapping->locations[at]; at = locations[at].inlined_at)
        ARRAY_PUSH(mapping->chain, at);
    while (mapping->chain.count) {
        uint32_t at = mapping->chain.at[--mapping->chain.count];
        struct location location = locations[at];
        location.function = mapping_function(mapping, location.function);
        location.file = mapping_file(mapping, location.file);
        location.inlined_at = mapping->locations[location.inlined_at];
        mapping->locations[at] = build_location(mapping->to, location);
    }
    return mapping->locations[id];
}
