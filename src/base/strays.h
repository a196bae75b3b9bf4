/* Strays: descendants that have made a process group of their own, as timeout(1) does. They are
 * known by a pipe that they have inherited from us, so no other process is ever taken for one. */
#pragma once

/* Kills the group of each process that has the pipe of `write_end` open as `descriptor`.
 * Thread-safe. */
void end_strays(int write_end, int descriptor);
/* Leaves a process behind that does so for all our descendants once we have ended, however that
 * happens. Call it before any thread is started. */
void watch_for_strays(void);
