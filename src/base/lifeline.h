#pragma once

#include <fcntl.h>
#include <signal.h>

/* Has the kernel kill `victim` (a process, or minus a group) when the pipe's write end closes. */
static inline void lifeline_arm(int read_end, pid_t victim)
{
    fcntl(read_end, F_SETOWN, victim);
    fcntl(read_end, F_SETSIG, SIGKILL);
    fcntl(read_end, F_SETFL, O_ASYNC);
}
