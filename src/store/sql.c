/* Statements, and what their errors mean to the user. */
#include "store/sql.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"

void store_is_damaged(const struct store *store)
{
    die("%s is damaged. Move it away, or name another database with --db.", store->path);
}

void store_is_in_use(const char *path)
{
    die("%s is in use by another run. Wait for it, or name another database with --db.", path);
}

void sql_lock(struct store *store)
{
    sqlite3_mutex_enter(sqlite3_db_mutex(store->db));
}

void sql_note(struct store *store, int result)
{
    bool succeeded = result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE;
    if (succeeded || store->error)
        return;
    store->error = result;
    store->error_text = g_strdup(sqlite3_errmsg(store->db));
}

void sql_unlock(struct store *store)
{
    int error = store->error;
    sqlite3_mutex_leave(sqlite3_db_mutex(store->db));
    if (error == SQLITE_BUSY || error == SQLITE_LOCKED)
        store_is_in_use(store->path);
    if (error == SQLITE_CORRUPT)
        store_is_damaged(store);
    if (error)
        die("cannot use the database %s: %s", store->path, store->error_text);
}

void sql_script(struct store *store, const char *script)
{
    sql_lock(store);
    if (!store->error)
        sql_note(store, sqlite3_exec(store->db, script, NULL, NULL, NULL));
    sql_unlock(store);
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

static sqlite3_stmt *prepared(struct store *store, const char *text)
{
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, text);
    if (statement)
        return statement;
    sql_lock(store);
    sql_note(store, sqlite3_prepare_v2(store->db, text, -1, &statement, NULL));
    sql_unlock(store);
    g_hash_table_insert(store->statements, (char *)text, statement);
    return statement;
}

sqlite3_stmt *sql(struct store *store, const char *text, const char *types, ...)
{
    sqlite3_stmt *statement = prepared(store, text);
    sql_lock(store);
    sqlite3_reset(statement);
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; types[i]; i++)
        sql_note(store, bind(statement, i + 1, types[i], &arguments));
    va_end(arguments);
    sql_unlock(store);
    return statement;
}

bool sql_row(struct store *store, sqlite3_stmt *statement)
{
    sql_lock(store);
    int result = store->error ? store->error : sqlite3_step(statement);
    sql_note(store, result);
    sql_unlock(store);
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

json_t *sql_json(const struct store *store, sqlite3_stmt *statement, int column)
{
    json_t *json = json_loads(sql_text(statement, column), 0, NULL);
    if (!json)
        store_is_damaged(store);
    return json;
}

GPtrArray *sql_words(const struct store *store, sqlite3_stmt *statement, int column)
{
    GPtrArray *words = strings_from_shell(sql_text(statement, column));
    if (!words)
        store_is_damaged(store);
    return words;
}
