/* locator.h: turns addresses of one binary into records of one profile. The same code always gives
 * the same records, so that inputs which are resolved apart can be merged.
 * Open it, ask for every address, look them up, and then take the locations. */
#pragma once

#include "annotate/symbols/dwarf/places.h"
#include "parsers/model/profile.h"

struct locator {
    struct profile *profile;
    struct binary *binary;
    uint32_t object;
    struct places places;
    struct symbol_function *functions; /* The last one made for each symbol. */
    ARRAY(struct known_id) known;      /* The ids of files and of inlined functions. */
    ARRAY(struct known_name) names;    /* Of inlined functions. */
    struct index known_index, name_index;
    ARRAY(const struct inline_scope *) chain;
};

/* Borrows the profile and the binary until it is closed. */
void locator_open(struct locator *locator, struct profile *profile, struct binary *binary,
                  uint32_t object);
void locator_close(struct locator *locator);

/* How a real function was compiled. `scope` may be NULL. */
static inline uint8_t locator_build(const struct binary *binary, const struct inline_scope *scope)
{
    return binary->sanitized             ? BUILD_SANITIZED
           : scope && scope->unoptimised ? BUILD_UNOPTIMISED
                                         : BUILD_USUAL;
}

/* `symbol` is the function that holds the address, or NULL. */
void locator_ask(struct locator *locator, uint64_t address, const struct symbol *symbol);
bool locator_look_up(struct locator *locator, unsigned jobs); /* False if there is no DWARF. */

/* The function of a symbol that was asked for, under `name`, which must be text of the profile; or
 * under the symbol's own name if that is NULL. `symbol` may be NULL if `name` is not. */
uint32_t locator_function(struct locator *locator, struct symbol *symbol, const char *name);

/* Takes a location with an address and a real function, and gives it the line and inline chain of
 * an address that was asked for. The chain is added to the profile; the result itself is not. */
struct location locator_locate(struct locator *locator, struct location real, uint64_t asked);
