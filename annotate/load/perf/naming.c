#include "annotate/load/perf/naming.h"

#include "annotate/symbols/elf/imports.h"
#include "annotate/symbols/names/demangle.h"
#include "parsers/model/builder.h"

struct named_image {
    uint32_t object; /* UNKNOWN until it is first needed. */
    struct binary *binary;
    uint32_t *functions; /* By symbol; UNKNOWN where there is none yet. */
    struct imports imports;
    bool has_imports;
    struct name_list generated;
};

struct naming {
    struct profile *profile;
    struct perf_recording *recording;
    const struct name_list *kernel_names;
    struct named_image *images;
    struct arena arena;
};

/* An object has one build, so another build at the same path needs a name of its own. */
static uint32_t add_object(struct naming *naming, const char *path, const char *build_id)
{
    struct profile *profile = naming->profile;
    uint32_t object = build_object(profile, span_of(path));
    const char *known = profile->objects.at[object].build_id;
    if (*known && *build_id && !elf_build_ids_agree(known, build_id))
        object = build_object(
            profile, span_of(arena_printf(&naming->arena, "%s (build %s)", path, build_id)));
    if (object != UNKNOWN && *build_id)
        profile->objects.at[object].build_id = build_text(profile, span_of(build_id));
    return object;
}

static struct named_image *open_image(struct naming *naming, uint32_t id)
{
    struct named_image *named = &naming->images[id];
    const struct perf_image *image = &naming->recording->outline.tasks.images.at[id];
    if (named->object != UNKNOWN || !*image->path)
        return named;
    named->object = add_object(naming, image->path, perf_recording_build_id(naming->recording, id));
    named->binary = perf_recording_binary(naming->recording, id);
    if (named->binary)
        named->functions = memory_zeroed(named->binary->symbols.count, sizeof *named->functions);
    if (image->kind == IMAGE_GENERATED)
        name_list_read_generated(&named->generated, image->path);
    return named;
}

/* Positive if perf prefers the first of two names for the same code. */
static int compare_aliases(const struct symbol *a, const char *a_name, const struct symbol *b,
                           const char *b_name)
{
    int orders[] = {
        ORDER(a->size > 0, b->size > 0),
        a->size ? 0 : ORDER(a->position, b->position),
        ORDER(a->binding != STB_WEAK, b->binding != STB_WEAK),
        ORDER(a->binding == STB_GLOBAL, b->binding == STB_GLOBAL),
        ORDER(strspn(b_name, "_"), strspn(a_name, "_")),
        ORDER(strlen(a_name), strlen(b_name)),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return ORDER(b->position, a->position);
}

static const char *name_of(struct naming *naming, const struct binary *binary, struct symbol *first)
{
    const struct symbol *best = NULL;
    const char *best_name = "";
    for (struct symbol *alias = first; alias; alias = binary_next_alias(binary, alias)) {
        const char *name = name_as_in_perf(&naming->arena, alias->name);
        if (!best || compare_aliases(alias, name, best, best_name) > 0) {
            best = alias;
            best_name = name;
        }
    }
    return best_name;
}

static void set_function(struct location *location, uint32_t function, uint64_t offset)
{
    location->function = function;
    if (offset > UINT32_MAX)
        return;
    location->symbol_offset = (uint32_t)offset;
    location->flags |= LOCATION_HAS_SYMBOL_OFFSET;
}

static void name_stub(struct naming *naming, struct named_image *image, uint64_t stub,
                      uint64_t address, struct location *location)
{
    if (!image->has_imports)
        imports_read(&image->imports, image->binary);
    image->has_imports = true;
    const char *target = imports_stub_name(&image->imports, image->binary, stub);
    const char *name = arena_printf(&naming->arena, "%s@plt",
                                    target ? name_as_in_perf(&naming->arena, target) : "");
    set_function(location, build_function(naming->profile, span_of(name), UNKNOWN, image->object),
                 address - stub);
}

static void name_in_binary(struct naming *naming, struct named_image *image,
                           struct location *location)
{
    struct binary *binary = image->binary;
    uint64_t address, stub;
    if (!binary_address_of_offset(binary, location->address, &address))
        return;
    struct symbol *symbol = binary_symbol_at(binary, address);
    if ((!symbol || !symbol->size) && imports_find_stub(binary, address, &stub)) {
        name_stub(naming, image, stub, address, location);
    } else if (symbol) {
        uint32_t *function = &image->functions[symbol - binary->symbols.at];
        if (*function == UNKNOWN)
            *function = build_function(naming->profile, span_of(name_of(naming, binary, symbol)),
                                       UNKNOWN, image->object);
        set_function(location, *function, address - symbol->address);
    }
}

/* The kernel's names have no sizes, so they hold only where its code is known to be. */
static const struct listed_name *find_listed(const struct naming *naming, const struct site *site)
{
    const struct perf_tasks *tasks = &naming->recording->outline.tasks;
    if (!(site->traits & SITE_IN_KERNEL))
        return name_list_find(&naming->images[site->image].generated, site->address);
    const struct perf_mapping *mapping = tasks_mapping(tasks, tasks->kernel_space, site->address);
    const struct listed_name *listed = name_list_find(naming->kernel_names, site->address);
    return mapping && listed && listed->start >= mapping->start ? listed : NULL;
}

static void name_site(struct naming *naming, const struct site *site)
{
    struct profile *profile = naming->profile;
    struct location *location = &profile->locations.at[site->location];
    *location =
        (struct location){.address = site->address,
                          .address_kind = ADDRESS_RUN_TIME,
                          .flags = site->traits & SITE_IS_CALLER ? LOCATION_RETURN_ADDRESS : 0};
    if (site->image == NO_ID)
        return;
    struct named_image *image = open_image(naming, site->image);
    if (tasks_is_in_file(&naming->recording->outline.tasks.images.at[site->image]))
        location->address_kind = ADDRESS_FILE_OFFSET;
    const struct listed_name *listed = image->binary ? NULL : find_listed(naming, site);
    if (image->binary)
        name_in_binary(naming, image, location);
    else if (listed)
        set_function(location, build_function(profile, listed->name, UNKNOWN, image->object),
                     site->address - listed->start);
    if (location->function == UNKNOWN && image->object != UNKNOWN)
        location->function = build_function(profile, SPAN(UNKNOWN_SYMBOL), UNKNOWN, image->object);
}

void naming_fill(struct profile *profile, struct perf_recording *recording,
                 const struct name_list *kernel_names, struct walk_frames sites)
{
    uint32_t count = recording->outline.tasks.images.count;
    struct naming naming = {
        .profile = profile, .recording = recording, .kernel_names = kernel_names};
    naming.images = arena_alloc(&naming.arena, count, sizeof *naming.images);
    ARRAY_EACH (site, sites)
        name_site(&naming, *site);
    for (struct named_image *image = naming.images; image < naming.images + count; image++) {
        if (image->binary)
            binary_release(image->binary);
        free(image->functions);
        imports_free(&image->imports);
        name_list_free(&image->generated);
    }
    arena_free(&naming.arena);
}
