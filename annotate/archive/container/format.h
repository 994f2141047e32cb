/* format.h: the names and limits of saved runs. docs/archives.md describes the format. */
#pragma once

#include <stdint.h>

/* Every release reads all versions up to its own. */
#define SAVED_FORMAT_VERSION 2

#define MODEL_ROOT "linelight-run"
#define MANIFEST_ROOT "linelight-manifest"

#define TOP_FOLDER "linelight-run"
#define MANIFEST_MEMBER "manifest.xml"
#define MODEL_MEMBER "run.xml"
#define NOTES_MEMBER "notes.md"
#define SOURCES_FOLDER "sources"
#define INPUTS_FOLDER "inputs"

enum {
    LIMIT_XML_NAME_BYTES = 1024 * 1024, /* A name, a path, or any other attribute. */
    LIMIT_MEMBERS = 200000,
    LIMIT_MEMBER_NAME_BYTES = 1024,
    LIMIT_MANIFEST_BYTES = 64 * 1024 * 1024,
    LIMIT_HELD_BYTES = 1024 * 1024 * 1024, /* Model, sources and notes together; or a zip file. */
};

#define LIMIT_ARCHIVE_BYTES (UINT64_C(64) << 30) /* All members together, unpacked. */

/* XML cannot carry most control characters, nor bytes that are not UTF-8. Each such byte is written
 * as this private-use character plus its value. */
#define ESCAPED_BYTE_BASE 0xe000U
