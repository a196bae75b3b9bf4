#include "problem/result.h"

void result_free(struct result *result)
{
    g_bytes_unref(result->text);
    settings_release(&result->settings);
    bundle_free(result->bundle);
    outcome_free(result->failure);
    g_free(result->expected);
    g_free(result->assembly);
    g_free(result->undefined);
    g_clear_pointer(&result->needed, g_hash_table_unref);
    g_free(result);
}
