/* A batch has one budget of cores and memory. It tells the cureduce processes that it starts what
 * each may use, and that grows as the others end. */
#pragma once

#include <stddef.h>

struct share {
    int cores;
    size_t memory;
};

/* For the batch. No other thread may be at work during the first call. */
void share_announce(struct share share);
/* This process's, as it is now; all 0 outside a batch. Thread-safe. */
struct share share_granted(void);
