/* Errors that a caller can act on or recover from travel as a GError, whose message is for the
 * user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum error_code {
    ERROR_TROUBLE, /* bad usage, or a broken environment */
    ERROR_STOPPED, /* by a stop request */
    /* The input does not fail as asked: */
    ERROR_PASSES,
    ERROR_ORDINARY, /* it has mistakes of its own */
    ERROR_MISMATCH,
    ERROR_NO_PATCH, /* where nothing else was asked for */
};

/* Both return false. `error` may be NULL. */
bool refuse(GError **error, enum error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define trouble(error, ...) refuse(error, ERROR_TROUBLE, __VA_ARGS__)
/* One of GLib's own is ERROR_TROUBLE. */
enum error_code error_code_of(const GError *error);
