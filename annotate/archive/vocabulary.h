/* vocabulary.h: how the XML spells the model's enumerations. The words are part of the format. */
#pragma once

/* Each is indexed by its enumeration, and ends with NULL. */
extern const char *const detail_words[];
extern const char *const event_kind_words[];
extern const char *const source_state_words[];
extern const char *const counter_state_words[];
extern const char *const clock_words[];
