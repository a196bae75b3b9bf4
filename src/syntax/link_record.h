/* How cureduce-clang hands over links (links.h): an array of records, in a file in its folder. */
#pragma once

#include <stdint.h>

#define LINKS_FILE "links"

enum link_kind {
    LINK_NAME,     /* the name or operator refers to this declaration */
    LINK_OVERLOAD, /* it may: the arguments will decide */
    LINK_NEEDS,    /* what is here needs that without naming it: a constructor, another declaration,
                      its own end */
};

struct link_record {
    uint32_t use, declared; /* offsets in the file that was read */
    uint32_t kind;
};
