/* What the helper does. See gpu/gpu.h. */
#pragma once

#include "gpu/gpu.h"
#include "gpu_helper/device.h"

struct pair {
    struct kernel build, control;
};

struct difference compare_results(const struct pair *pair, const struct dispatch *dispatch);
/* Returns whether the driver takes it. */
bool launch_once(const struct kernel *kernel, const struct dispatch *dispatch);
bool reads_unwritten(const struct kernel *kernel, const struct dispatch *dispatch);
struct dispatch *search_inputs(const struct pair *pair, const struct dispatch *blank,
                               struct trials trials);
