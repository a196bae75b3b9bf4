/* Requests to stop: a signal or the time limit. Long loops poll stop_requested(). */
#pragma once

#include <stdbool.h>

/* Seconds on a monotonic clock. */
double clock_now(void);

/* From now on SIGINT, SIGTERM and SIGHUP request a stop, as does the passing of `seconds` (0:
 * never). */
void stop_watch(double seconds);
bool stop_requested(void);
/* The latest signal, or 0. */
int stop_signal(void);
/* Takes the request as heard, so that the work of finishing can run, and returns when it was made
 * (or the present time, if none was). A new signal requests a stop again. */
double stop_acknowledge(void);
/* Has a stop be requested from this time on, in place of the earlier limit. */
void stop_at(double time);
/* That time, or 0 if there is no limit. */
double stop_time(void);
