/* Finds the failing commands in what Make, Ninja or a CI system printed. */
#pragma once

#include <jansson.h>

/* The failing nvcc commands, as objects with "line" and "directory". */
json_t *commands_in_log(const char *log, const char *directory);
