/* tables_write.h: the numerous records of a profile, as rows of text inside XML elements.
 * There can be millions, and an element for each would take several times the time and space. */
#pragma once

#include "annotate/archive/xml/out.h"
#include "parsers/model/profile.h"

void tables_write(struct xml_out *out, const struct profile *profile);
