#include "base/error.h"

static GQuark domain(void)
{
    return g_quark_from_static_string("cureduce");
}

enum error_code error_code_of(const GError *error)
{
    return error->domain == domain() ? (enum error_code)error->code : ERROR_TROUBLE;
}

bool refuse(GError **error, enum error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);

    g_propagate_error(error, g_error_new_valist(domain(), (int)code, format, arguments));
    va_end(arguments);
    return false;
}
