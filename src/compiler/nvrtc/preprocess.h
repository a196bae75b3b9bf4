/* NVRTC cannot only preprocess. The host's compiler does that, with NVRTC's macros for its own. */
#pragma once

#include "compiler/compiler.h"

/* With line markers. Macros of NVRTC's that stand for more than a number are left for it to expand.
 * Returns NULL if that fails. */
GBytes *nvrtc_preprocess(const struct invocation *invocation, const char *directory);
