/* The connection, shared by the files of the store. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

struct store {
    sqlite3 *db;
    char *path;
    GHashTable *statements; /* by their SQL's address */
    GStringChunk *strings;
    int64_t reduction;
    double committed;
};

/* Prepares a literal once, and binds one argument for each letter of `types`: i int64_t, n the same
 * with 0 as NULL, d double, t text, b GBytes. Step it with sql_row() until that returns false, or
 * reset it. */
sqlite3_stmt *sql(struct store *store, const char *text, const char *types, ...);
bool sql_row(struct store *store, sqlite3_stmt *statement);
/* Runs a statement to its end, and returns the first column of its first row, or 0. */
int64_t sql_run(struct store *store, sqlite3_stmt *statement);
const char *sql_text(sqlite3_stmt *statement, int column);
GBytes *sql_bytes(sqlite3_stmt *statement, int column);
void sql_commit(struct store *store);
_Noreturn void store_is_damaged(const struct store *store);
