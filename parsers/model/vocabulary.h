/* vocabulary.h: how the model's enumerations are spelled. The words are part of the archive's
 * format, and of the exports. */
#pragma once

#include "parsers/model/profile.h"

/* Each is indexed by its enumeration, and ends with NULL. */
extern const char *const detail_words[];
extern const char *const event_kind_words[];
extern const char *const source_state_words[];
extern const char *const counter_state_words[];
extern const char *const clock_words[];
extern const char *const doubt_words[];
extern const char *const source_doubt_words[];
extern const char *const annotation_words[];
extern const char *const annotation_topic_words[];
extern const char *const function_build_words[];
