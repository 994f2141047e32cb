#include "annotate/view/html/links.h"

#include "parsers/base/buffer.h"

enum {
    LONGEST_SLUG = 80,
};

struct naming {
    const char **slug; /* Where the result goes. */
    const char *identity;
    uint32_t spelling; /* Of the plain slug, in lower case. */
};

struct namer {
    struct arena *arena;
    ARRAY(struct naming) namings;
    struct strings spellings;
    struct id_list uses; /* By spelling. */
};

/* Letters, digits, '_' and inner dots stay; each run of anything else becomes one '-'. */
static const char *plain_slug(struct arena *arena, const char *prefix, struct span text)
{
    AUTO(buffer) slug = {0};
    for (size_t i = 0; i < text.size; i++) {
        char c = text.at[i];
        bool after_word =
            slug.size && slug.at[slug.size - 1] != '-' && slug.at[slug.size - 1] != '.';
        if (is_letter(c) || is_digit(c) || c == '_' || (c == '.' && after_word))
            buffer_add_char(&slug, c);
        else if (after_word)
            buffer_add_char(&slug, '-');
    }
    struct span kept = buffer_span(&slug);
    span_take_suffix(&kept, "-");
    kept = span_from(kept, kept.size > LONGEST_SLUG ? kept.size - LONGEST_SLUG : 0);
    while (span_take(&kept, ".") || span_take(&kept, "-"))
        continue;
    return arena_printf(arena, "%s%.*s", prefix, SPAN_ARG(kept.size ? kept : SPAN("_")));
}

static uint32_t count_use(struct namer *namer, const char *slug)
{
    const char *lower = arena_lower_case(namer->arena, span_of(slug));
    uint32_t spelling = strings_id(&namer->spellings, span_of(lower));
    if (spelling == namer->uses.count)
        ARRAY_PUSH(namer->uses, 0);
    namer->uses.at[spelling]++;
    return spelling;
}

static void propose(struct namer *namer, const char **slug, const char *plain, const char *identity)
{
    *slug = plain;
    ARRAY_PUSH(namer->namings, (struct naming){slug, identity, count_use(namer, plain)});
}

/* No plain slug holds two dashes in a row, so these cannot collide with one. */
static void settle(struct namer *namer)
{
    ARRAY_EACH (naming, namer->namings) {
        if (namer->uses.at[naming->spelling] == 1)
            continue;
        const char *slug = arena_printf(namer->arena, "%s--%08x", *naming->slug,
                                        index_hash(naming->identity, strlen(naming->identity)));
        uint32_t spelling = count_use(namer, slug), uses = namer->uses.at[spelling];
        *naming->slug = uses == 1 ? slug : arena_printf(namer->arena, "%s-%u", slug, uses);
    }
    free(namer->namings.at);
    free(namer->uses.at);
    strings_free(&namer->spellings);
}

static const char *identity_of(const struct tally_file *file)
{
    return *file->source->found_as ? file->source->found_as : file->path;
}

void links_name_places(struct plan *plan, const bool *has_heading)
{
    const struct tally *tally = plan->tally;
    struct arena *arena = &plan->arena;
    struct namer files = {.arena = arena}, functions = {.arena = arena};
    ARRAY_EACH (id, plan->listed_files) {
        const char *path = identity_of(&tally->files.at[*id]);
        propose(&files, &plan->files[*id].slug, plain_slug(arena, "", span_of(path)), path);
    }
    for (uint32_t id = 0; id < tally->functions.count; id++) {
        const struct tally_function *function = &tally->functions.at[id];
        if (has_heading[id])
            propose(&functions, &plan->anchors[id],
                    plain_slug(arena, "fn-", span_of(function->name)),
                    arena_printf(arena, "%s %s %s", function->name,
                                 identity_of(&tally->files.at[function->file]),
                                 wording_object(tally, function->object)));
    }
    settle(&files);
    settle(&functions);
}

const char *link_page_path(struct arena *arena, const struct plan *plan, uint32_t file)
{
    return arena_printf(arena, "source/%s.html", plan->files[file].slug);
}

/* A slug has no colon, so these ids differ from each other's and from those of functions. */
const char *link_line_prefix(struct arena *arena, const struct plan *plan, uint32_t file)
{
    return plan->options.site ? "L" : arena_printf(arena, "%s:", plan->files[file].slug);
}

const char *link_to_file(struct arena *arena, const struct plan *plan, uint32_t file)
{
    if (!plan->files[file].listed)
        return NULL;
    return plan->options.site ? link_page_path(arena, plan, file)
                              : arena_printf(arena, "#file-%s", plan->files[file].slug);
}

static const char *page_of(struct arena *arena, const struct plan *plan, uint32_t file)
{
    if (!plan->options.site)
        return "";
    return file == UNKNOWN ? FUNCTIONS_PAGE : link_page_path(arena, plan, file);
}

const char *link_to_line(struct arena *arena, const struct plan *plan, uint32_t file,
                         uint32_t number)
{
    if (!plan_holds_line(plan, file, number))
        return NULL;
    return arena_printf(arena, "%s#%s%u", page_of(arena, plan, file),
                        link_line_prefix(arena, plan, file), number);
}

/* For a function without a heading: the first of its lines that the report holds. */
static const char *link_to_body(struct arena *arena, const struct plan *plan, uint32_t id)
{
    const struct tally *tally = plan->tally;
    const struct tally_function *function = &tally->functions.at[id];
    uint32_t home = plan->homes[id];
    const char *href = link_to_line(arena, plan, home, plan->starts[id]);
    for (uint32_t i = 0; home && !href && i < function->site_count; i++) {
        const struct tally_line *line =
            &tally->lines.at[tally->sites.at[function->first_site + i].line];
        if (line->file == home && line->number > plan->starts[id])
            href = link_to_line(arena, plan, home, line->number);
    }
    return href;
}

const char *link_to_function(struct arena *arena, const struct plan *plan, uint32_t function)
{
    if (!plan->anchors[function])
        return link_to_body(arena, plan, function);
    return arena_printf(arena, "%s#%s", page_of(arena, plan, plan->homes[function]),
                        plan->anchors[function]);
}
