/* manifest.h: manifest.xml, which says what a saved run is and lists its members. */
#pragma once

#include "annotate/archive/container/members.h"
#include "parsers/model/study.h"

/* Lists the members so far, and adds the result to them. */
void manifest_add(struct members *members, const struct study *study);

/* Fills `listed` with names, roles, sizes and digests. False, with a message under `name`, if the
 * manifest is malformed, damaged, too new, or lists more than the limits allow. */
bool manifest_read(struct span bytes, const char *name, struct members *listed, struct diag *diag);

/* Whether a study is read from members of this role, which are therefore held in memory. */
bool manifest_role_is_read(enum member_role role);

/* False, with a message under `name`, if the members are more or larger than the limits allow. */
bool manifest_fits_limits(const struct members *members, const char *name, struct diag *diag);
