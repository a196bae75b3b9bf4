#include "store/sql.h"

#include "base/files.h"
#include "base/message.h"
#include "base/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x43555244 /* "CURD" */, SCHEMA_VERSION = 1, BUSY_MS = 1500 };

static const char schema[] =
    "CREATE TABLE reductions (id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, name TEXT "
    "NOT NULL,"
    " created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, setup TEXT NOT NULL, identity TEXT NOT "
    "NULL, advice TEXT);"
    "CREATE TABLE sources (reduction INTEGER PRIMARY KEY REFERENCES reductions, text BLOB NOT "
    "NULL, origins BLOB "
    "NOT NULL);"
    "CREATE TABLE steps (id INTEGER PRIMARY KEY, reduction INTEGER NOT NULL REFERENCES reductions,"
    " parent INTEGER REFERENCES steps, reducer TEXT NOT NULL, flags TEXT NOT NULL, tokens INTEGER "
    "NOT NULL,"
    " bytes INTEGER NOT NULL, seconds REAL NOT NULL, final INTEGER NOT NULL DEFAULT 0, edits TEXT "
    "NOT NULL,"
    " plan TEXT NOT NULL, control_flags TEXT NOT NULL, includes TEXT NOT NULL);"
    "CREATE INDEX steps_by_reduction ON steps (reduction);"
    "CREATE TABLE probes (id INTEGER PRIMARY KEY, reduction INTEGER NOT NULL REFERENCES reductions,"
    " step INTEGER NOT NULL REFERENCES steps, reducer TEXT NOT NULL, key TEXT NOT NULL, verdict "
    "TEXT NOT NULL,"
    " clang_errors INTEGER, started REAL NOT NULL, seconds REAL NOT NULL, edits TEXT NOT NULL);"
    "CREATE TABLE sightings (id INTEGER PRIMARY KEY, reduction INTEGER NOT NULL REFERENCES "
    "reductions,"
    " key TEXT NOT NULL, identity TEXT NOT NULL, probe INTEGER NOT NULL REFERENCES probes,"
    " count INTEGER NOT NULL DEFAULT 1, UNIQUE (reduction, key));";

void store_is_damaged(const struct store *store)
{
    die("%s is damaged. Move it away, or name another database with --db.", store->path);
}

static _Noreturn void fail(const struct store *store)
{
    int code = sqlite3_errcode(store->db);
    if (code == SQLITE_BUSY || code == SQLITE_LOCKED)
        die("%s is in use by another run. Wait for it, or name another database with --db.",
            store->path);
    if (code == SQLITE_CORRUPT)
        store_is_damaged(store);
    die("cannot use the database %s: %s", store->path, sqlite3_errmsg(store->db));
}

static void execute(struct store *store, const char *script)
{
    if (sqlite3_exec(store->db, script, NULL, NULL, NULL) != SQLITE_OK)
        fail(store);
}

static int bind(sqlite3_stmt *statement, int index, char type, va_list *arguments)
{
    if (type == 'd')
        return sqlite3_bind_double(statement, index, va_arg(*arguments, double));
    if (type == 't')
        return sqlite3_bind_text(statement, index, va_arg(*arguments, const char *), -1,
                                 SQLITE_STATIC);
    if (type == 'b') {
        GBytes *bytes = va_arg(*arguments, GBytes *);
        return sqlite3_bind_blob64(statement, index, bytes_text(bytes), g_bytes_get_size(bytes),
                                   SQLITE_STATIC);
    }
    int64_t number = va_arg(*arguments, int64_t);
    return type == 'n' && !number ? sqlite3_bind_null(statement, index)
                                  : sqlite3_bind_int64(statement, index, number);
}

sqlite3_stmt *sql(struct store *store, const char *text, const char *types, ...)
{
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, text);
    if (!statement) {
        if (sqlite3_prepare_v2(store->db, text, -1, &statement, NULL) != SQLITE_OK)
            fail(store);
        g_hash_table_insert(store->statements, (char *)text, statement);
    }
    sqlite3_reset(statement);
    va_list arguments;
    va_start(arguments, types);
    int result = SQLITE_OK;
    for (int i = 0; types[i] && result == SQLITE_OK; i++)
        result = bind(statement, i + 1, types[i], &arguments);
    va_end(arguments);
    if (result != SQLITE_OK)
        fail(store);
    return statement;
}

bool sql_row(struct store *store, sqlite3_stmt *statement)
{
    int result = sqlite3_step(statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        fail(store);
    return result == SQLITE_ROW;
}

int64_t sql_run(struct store *store, sqlite3_stmt *statement)
{
    int64_t value = sql_row(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return value;
}

const char *sql_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}

GBytes *sql_bytes(sqlite3_stmt *statement, int column)
{
    const char *data = sqlite3_column_blob(statement, column);
    return g_string_free_to_bytes(
        g_string_new_len(data ? data : "", sqlite3_column_bytes(statement, column)));
}

void sql_commit(struct store *store)
{
    execute(store, "COMMIT; BEGIN");
    store->committed = clock_now();
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

/* Returns whether the database is empty. Nothing has been written to it yet. */
static bool check_format(struct store *store)
{
    int64_t owner = sql_run(store, sql(store, "PRAGMA application_id", ""));
    int64_t version = sql_run(store, sql(store, "PRAGMA user_version", ""));
    if (!owner && !version && !sql_run(store, sql(store, "SELECT count(*) FROM sqlite_master", "")))
        return true;
    if (owner != APPLICATION_ID)
        die("%s is not a cureduce database. Name another with --db.", store->path);
    if (version > SCHEMA_VERSION)
        die("%s was written by a newer cureduce (format %d; this one reads %d).", store->path,
            (int)version, SCHEMA_VERSION);
    return false;
}

struct store *store_open(const char *path, enum store_access access)
{
    bool create = access != STORE_READ;
    int file = open(path, (create ? O_CREAT | O_RDWR : O_RDONLY) | O_CLOEXEC, 0600);
    if (file < 0)
        die("cannot open the database %s: %s", path, strerror(errno));
    close(file);
    struct store *store = g_new0(struct store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    store->strings = g_string_chunk_new(1024);
    g_autofree char *absolute = path_absolute(path, NULL); /* never a URI or ":memory:" */
    if (sqlite3_open_v2(absolute, &store->db, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        fail(store);
    sqlite3_busy_timeout(store->db, BUSY_MS);
    /* Under an exclusive lock the write-ahead log needs no shared memory, so it works on NFS. */
    execute(store, "PRAGMA locking_mode = EXCLUSIVE");
    bool empty = check_format(store);
    if (empty && !create)
        die("%s holds no reduction.", path);
    if (create)
        execute(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    execute(store, create ? "BEGIN IMMEDIATE" : "BEGIN");
    if (empty) {
        g_autofree char *stamp = g_strdup_printf(
            "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, SCHEMA_VERSION);
        execute(store, schema);
        execute(store, stamp);
    }
    sql_commit(store);
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    execute(store, "COMMIT");
    if (!sqlite3_db_readonly(store->db, "main"))
        execute(store,
                "PRAGMA journal_mode = DELETE"); /* one file, which any program can open anywhere */
    sqlite3_close(store->db);
    g_string_chunk_free(store->strings);
    g_free(store->path);
    g_free(store);
}
