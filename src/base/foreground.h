/* One child that stands in for this process: it has our streams and our process group, and gets the
 * signals that are sent to us. Call these before any thread is started. */
#pragma once

#include <sys/types.h>

/* Like fork(). The child ends with us. */
pid_t foreground_fork(void);
/* Returns its wait status. */
int foreground_wait(void);
/* The latest signal that was meant to end it, or 0. */
int foreground_signal(void);

/* In the child: runs a command, or says why not and exits as a shell would. */
_Noreturn void foreground_exec(char **command);
/* Ends this process as one with that wait status did. */
_Noreturn void foreground_exit(int status);
