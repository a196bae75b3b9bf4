#pragma once

/* What a tool printed, with each path cut down to its last part, and without the marks of temporary
 * files. */
char *without_paths(const char *output);
