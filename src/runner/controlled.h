#pragma once

#include "predicate/predicate.h"
#include "runner/runner.h"

/* A runner that lets the failure of `main` count only where `control` succeeds. Takes over both. */
struct runner *controlled_new(struct runner *main, struct runner *control,
                              const struct predicate *predicate);
