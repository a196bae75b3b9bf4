/* Runs tasks on worker threads. bench/ links another implementation, on a virtual clock. */
#pragma once

struct pool *pool_new(int workers, void (*work)(void *task));
/* No task may be running. */
void pool_free(struct pool *pool);
/* From now on it has so many workers, which is more. */
void pool_grow(struct pool *pool, int workers);
/* Tasks start in this order, as workers come free. */
void pool_submit(struct pool *pool, void *task);
/* The next task that is done, or NULL if none is within `seconds`. */
void *pool_wait(struct pool *pool, double seconds);
