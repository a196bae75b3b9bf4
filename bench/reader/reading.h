#pragma once

#include "syntax/syntax.h"

struct agreement {
    int declarations; /* in namespaces and classes, that libclang reads without an error */
    int differing;    /* of those, the ones whose extent is not that of a node */
};

/* Prints each that differs on standard error. */
struct agreement compare_extents(const struct syntax *s);
