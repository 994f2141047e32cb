/* profile_read.h: reads one <profile> element. */
#pragma once

#include "annotate/archive/xml/in.h"
#include "parsers/model/profile.h"

/* The texts of the <source> elements so far, by id. */
ARRAY_TYPE(source_texts, struct span);

/* The caller frees the profile, which is of no use if `in->failed` is set. */
struct profile *profile_read_xml(struct xml_in *in, const struct source_texts *sources,
                                 bool skips_code);

/* Fails unless the element has this id. Records are numbered in order, from 0. */
void xml_expect_id(struct xml_in *in, uint32_t id);
