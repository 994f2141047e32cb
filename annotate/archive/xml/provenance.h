/* provenance.h: the <provenance> element, which the model and the manifest share. */
#pragma once

#include "annotate/archive/xml/in.h"
#include "annotate/archive/xml/out.h"
#include "parsers/model/study.h"

void provenance_write(struct xml_out *out, const struct study *study);

/* Fills in what the study does not know yet, so that among several saved runs the first wins. */
void provenance_read(struct xml_in *in, struct study *study);

/* The producer that an attribute names. If there is none such, it fails and gives any other. */
const struct producer *xml_get_producer(struct xml_in *in, const char *name);
