#include "parsers/formats/valgrind/calls.h"

#include "parsers/model/builder.h"

#define KEY_SIZE offsetof(struct pending_call, count)
_Static_assert(KEY_SIZE == sizeof(const char *) + 6 * sizeof(uint32_t), "a key has no padding");

bool calls_add(struct calls *calls, struct pending_call call, const int64_t *costs, uint32_t width)
{
    uint32_t id = index_intern(&calls->index, KEYED(calls->list, KEY_SIZE), &call);
    if (id == calls->list.count)
        ARRAY_PUSH(calls->list, call);
    else if (__builtin_add_overflow(calls->list.at[id].count, call.count,
                                    &calls->list.at[id].count))
        return false;
    if (calls->costs.width < width)
        costs_widen(&calls->costs, width);
    for (uint32_t i = 0; i < width; i++) {
        int64_t *sum = &costs_write(&calls->costs, id)[i];
        if (__builtin_add_overflow(*sum, costs[i], sum))
            return false;
    }
    return true;
}

/* What a call may have got right about its callee, beside the name. The best comes first. */
enum likeness {
    LIKE_IN_ALL,
    LIKE_IN_FILE,
    LIKE_IN_OBJECT,
    LIKE_IN_NAME,
    LIKENESSES,
};

struct description {
    /* The key. NO_ID stands for any. */
    const char *name;
    uint32_t file, object;

    uint32_t function; /* The one that fits, or NO_ID if several do. */
};

struct directory {
    ARRAY(struct description) descriptions;
    struct index index;
};

#define DESCRIPTIONS(directory)                                                                    \
    KEYED((directory)->descriptions, offsetof(struct description, function))

static struct description describe(const char *name, uint32_t file, uint32_t object, int likeness)
{
    return (struct description){
        .name = name,
        .file = likeness == LIKE_IN_ALL || likeness == LIKE_IN_FILE ? file : NO_ID,
        .object = likeness == LIKE_IN_ALL || likeness == LIKE_IN_OBJECT ? object : NO_ID,
    };
}

static void list_functions(struct directory *directory, const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        for (int likeness = 0; likeness < LIKENESSES; likeness++) {
            struct description key =
                describe(function->name, function->file, function->object, likeness);
            key.function = i;
            uint32_t id = index_intern(&directory->index, DESCRIPTIONS(directory), &key);
            if (id == directory->descriptions.count)
                ARRAY_PUSH(directory->descriptions, key);
            else
                directory->descriptions.at[id].function = NO_ID;
        }
    }
}

/* A callee that fits no definition, or several equally well, is a function of its own. */
static uint32_t resolve(const struct directory *directory, struct profile *profile,
                        const struct pending_call *call)
{
    for (int likeness = 0; likeness < LIKENESSES && !call->certain; likeness++) {
        struct description key = describe(call->name, call->file, call->object, likeness);
        uint32_t id = index_find(&directory->index, DESCRIPTIONS(directory), &key);
        if (id < directory->descriptions.count && directory->descriptions.at[id].function != NO_ID)
            return directory->descriptions.at[id].function;
    }
    struct function callee = {
        .name = call->name, .file = call->file, .object = call->object, .twin = call->twin};
    return build_function_from(profile, callee);
}

bool calls_build_arcs(const struct calls *calls, struct profile *profile)
{
    struct directory directory = {0};
    if (calls->list.count)
        list_functions(&directory, profile);
    bool ok = true;
    for (uint32_t i = 0; ok && i < calls->list.count; i++) {
        const struct pending_call *call = &calls->list.at[i];
        struct arc arc = {
            .site = call->site,
            .callee = resolve(&directory, profile, call),
            .reenters = call->reenters,
            .count = call->count,
        };
        ok = build_arc(profile, arc, calls->costs.rows ? costs_read(&calls->costs, i) : NULL);
    }
    free(directory.descriptions.at);
    index_free(&directory.index);
    return ok;
}

void calls_free(struct calls *calls)
{
    free(calls->list.at);
    index_free(&calls->index);
    costs_free(&calls->costs);
}
