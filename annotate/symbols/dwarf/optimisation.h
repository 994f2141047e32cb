/* optimisation.h: whether the compiler optimised a function. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/* False too where the debug information does not say. */
bool optimisation_was_off(Dwarf_Die *function);
