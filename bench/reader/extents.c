/* Compares the parser's declarations with libclang's. */
#include "reading.h"

#include "base/files.h"
#include "base/message.h"
#include "source/unit.h"
#include "syntax/shapes.h"

#include <clang-c/Index.h>

enum { SHOWN_BYTES = 200 };

struct comparison {
    const struct syntax *s;
    int *errors_before; /* by token */
    struct agreement agreement;
};

static int token_of(const struct syntax *s, CXSourceLocation location)
{
    unsigned offset;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset < strlen(keyword_macros) ? NOWHERE
                                           : token_at_offset(s, offset - strlen(keyword_macros));
}

static int *count_errors(const struct syntax *s, CXTranslationUnit unit)
{
    int *before = g_new0(int, s->count + 2);
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            before[token_of(s, clang_getDiagnosticLocation(diagnostic)) + 1]++;
        clang_disposeDiagnostic(diagnostic);
    }
    for (int token = 1; token <= s->count + 1; token++)
        before[token] += before[token - 1];
    return before;
}

/* Clang gives each declarator an extent of its own, and leaves out attributes, some specifiers and
 * the semicolon. So the extents agree if one node holds Clang's, and holds no other declaration
 * that Clang tells from it. */
static bool agrees(const struct syntax *s, struct range extent, struct range before)
{
    const struct node *node = node_around(s, extent.first);
    if (!node || node->end < extent.end)
        return false;
    bool shares = node_holds(node, before.first);
    bool is_same_declaration =
        extent.first <= before.first || extent.end <= before.end; /* or an instance of it */
    return !shares || is_same_declaration;
}

struct scope_walk {
    struct comparison *comparison;
    struct range before; /* the declaration before, in the same scope */
};

static bool is_scope(enum CXCursorKind kind)
{
    return kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec ||
           kind == CXCursor_UnexposedDecl || kind == CXCursor_StructDecl ||
           kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
           kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization;
}

static bool is_parameter(enum CXCursorKind kind)
{
    return kind == CXCursor_TemplateTypeParameter || kind == CXCursor_NonTypeTemplateParameter ||
           kind == CXCursor_TemplateTemplateParameter || kind == CXCursor_ParmDecl;
}

static void compare(struct scope_walk *walk, struct range extent)
{
    struct comparison *comparison = walk->comparison;
    const struct syntax *s = comparison->s;
    if (comparison->errors_before[extent.end + 1] > comparison->errors_before[extent.first])
        return;
    comparison->agreement.declarations++;
    if (agrees(s, extent, walk->before))
        return;
    comparison->agreement.differing++;
    uint32_t start = s->tokens[MAX(walk->before.first, extent.first - 20)].offset;
    g_autofree char *text = g_strndup(bytes_text(s->text) + start,
                                      MIN(s->tokens[extent.end].offset - start, SHOWN_BYTES));
    say("differs: %s", g_strdelimit(text, "\n", ' '));
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct scope_walk *walk = data;
    const struct syntax *s = walk->comparison->s;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    CXSourceRange range = clang_getCursorExtent(cursor);
    struct range extent = { token_of(s, clang_getRangeStart(range)),
                            token_of(s, clang_getRangeEnd(range)) };
    if (!clang_isDeclaration(kind) || is_parameter(kind) || extent.first == NOWHERE ||
        clang_isInvalidDeclaration(cursor))
        return CXChildVisit_Continue;
    /* In  extern "C" int f();  and  namespace a::b {}  Clang sees two declarations. */
    bool is_same = clang_getCursorKind(parent) != CXCursor_TranslationUnit &&
                   extent.end == token_of(s, clang_getRangeEnd(clang_getCursorExtent(parent)));
    if (!is_same)
        compare(walk, extent);
    walk->before = extent;
    if (is_scope(kind))
        clang_visitChildren(cursor, visit,
                            &(struct scope_walk){ walk->comparison, { NOWHERE, NOWHERE } });
    return CXChildVisit_Continue;
}

struct agreement compare_extents(const struct syntax *s)
{
    static const char *const arguments[] = { "-xc++", "-std=gnu++20", "-ferror-limit=0",
                                             "-fno-spell-checking", "-w" };
    g_autofree char *text = g_strconcat(keyword_macros, bytes_text(s->text), NULL);
    struct CXUnsavedFile file = { "unit.cpp", text, strlen(text) };
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, file.Filename, arguments, G_N_ELEMENTS(arguments), &file,
                                   1, CXTranslationUnit_KeepGoing);
    if (!unit)
        die("libclang cannot read the text.");
    g_autofree int *errors_before = count_errors(s, unit);
    struct comparison comparison = { s, errors_before, { 0 } };
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit,
                        &(struct scope_walk){ &comparison, { NOWHERE, NOWHERE } });
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return comparison.agreement;
}
