bin_PROGRAMS = cureduce
pkglibexec_PROGRAMS = cureduce-clang cureduce-preload.so
noinst_LIBRARIES = libcureduce.a

# The program finds its companions by this path, so an installed tree can be moved.
companions_from_bindir = $$(realpath -m --relative-to='$(bindir)' '$(pkglibexecdir)')

BASE_CFLAGS = -std=c11 -Wall -Wextra $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) -DCOMPANIONS_FROM_BINDIR="\"$(companions_from_bindir)\""
AM_CFLAGS = $(BASE_CFLAGS) $(SANITIZERS) $(FUZZING) -pthread \
	$(GLIB_CFLAGS) $(JANSSON_CFLAGS) $(PCRE2_CFLAGS) $(SQLITE_CFLAGS) $(XXHASH_CFLAGS)
LDADD = libcureduce.a $(GLIB_LIBS) $(JANSSON_LIBS) $(PCRE2_LIBS) $(SQLITE_LIBS) $(XXHASH_LIBS) -lm
ARFLAGS = cr

libcureduce_a_SOURCES = \
	src/base/edit.c src/base/edit.h src/base/files.c src/base/files.h src/base/json.c src/base/json.h \
	src/base/lifeline.h src/base/machine.c src/base/machine.h src/base/message.c src/base/message.h \
	src/base/process.c src/base/process.h src/base/stop.c src/base/stop.h src/base/text.c src/base/text.h \
	src/syntax/brackets.c src/syntax/clang.c src/syntax/clang.h src/syntax/facts.c src/syntax/facts.h \
	src/syntax/instances.c src/syntax/instances.h src/syntax/layout.c src/syntax/layout.h src/syntax/lexer.c \
	src/syntax/lexer.h src/syntax/link_record.h src/syntax/links.c src/syntax/links.h src/syntax/parse.c \
	src/syntax/quiz.c src/syntax/quiz.h src/syntax/reading.h src/syntax/sections.c src/syntax/sections.h \
	src/syntax/shapes.c src/syntax/shapes.h src/syntax/syntax.c src/syntax/syntax.h src/syntax/word.c \
	src/syntax/word.h \
	src/nvcc/bundle.c src/nvcc/bundle.h src/nvcc/command.c src/nvcc/command.h src/nvcc/flags.c src/nvcc/flags.h \
	src/nvcc/origins.c src/nvcc/origins.h src/nvcc/pipeline.c src/nvcc/pipeline.h src/nvcc/sources.c \
	src/nvcc/sources.h src/nvcc/unit.c src/nvcc/unit.h src/nvcc/xref.c src/nvcc/xref.h \
	src/analysis/bodies.c src/analysis/bodies.h src/analysis/calls.c src/analysis/calls.h src/analysis/closure.h \
	src/analysis/guess.c src/analysis/guess.h src/analysis/lessons.c src/analysis/lessons.h \
	src/analysis/liveness.c src/analysis/mentions.c src/analysis/needs.c src/analysis/references.c \
	src/analysis/references.h src/analysis/slice.c src/analysis/slice.h \
	src/oracle/attempt.c src/oracle/cold.c src/oracle/cold.h src/oracle/diagnosis.c src/oracle/failure.c \
	src/oracle/failure.h src/oracle/oracle.h src/oracle/places.c src/oracle/places.h src/oracle/recipe.c \
	src/oracle/recipe.h src/oracle/replay.c src/oracle/replay.h src/oracle/signature.c src/oracle/signature.h \
	src/oracle/snapshots.c src/oracle/snapshots.h src/oracle/toolchain.c src/oracle/toolchain.h \
	src/store/listings.c src/store/sql.c src/store/sql.h src/store/store.c src/store/store.h \
	src/engine/engine.c src/engine/engine.h src/engine/focus.c src/engine/focus.h src/engine/guard.c \
	src/engine/guard.h src/engine/overlay.c src/engine/overlay.h src/engine/pass.c src/engine/pass.h \
	src/engine/pool.h src/engine/prune.c src/engine/prune.h src/engine/schedule.c src/engine/schedule.h \
	src/engine/search.c src/engine/search.h src/engine/shortcut.c src/engine/shortcut.h src/engine/study.c \
	src/engine/study.h src/engine/sweep.c src/engine/trial.c src/engine/trial.h \
	src/report/folder.c src/report/markdown.c src/report/report.h src/report/script.c \
	src/job/advise.c src/job/deliver.c src/job/flags.c src/job/identify.c src/job/intake.c src/job/job.c \
	src/job/job.h src/job/kernel.c src/job/opinion.c src/job/origins.c src/job/parallel.c src/job/publish.c \
	src/job/route.c src/job/run.c src/job/run.h src/job/shrink.c src/job/stored.c src/job/subject.c \
	src/job/subject.h src/job/subject_files.c src/job/subject_unit.c src/job/survey.c src/job/toolkits.c \
	src/job/work.c src/job/work.h \
	src/triage/batch.h src/triage/capture.c src/triage/groups.c src/triage/inputs.c src/triage/logs.c \
	src/triage/outputs.c src/triage/page.c src/triage/slurm.c src/triage/tasks.c src/triage/triage.c \
	src/triage/triage.h src/triage/trust.c \
	reducers/allocation_to_variable.c reducers/blank_text.c reducers/call_to_value.c reducers/class_to_member.c \
	reducers/device_to_kernel.c reducers/drafts.c reducers/drop_and_repair.c reducers/drop_argument.c \
	reducers/drop_base.c reducers/drop_body.c reducers/drop_constraint.c reducers/drop_cuda_keyword.c \
	reducers/drop_declaration.c reducers/drop_initializer.c reducers/drop_list_item.c reducers/drop_operand.c \
	reducers/drop_overload.c reducers/drop_parameter.c reducers/drop_parameter_name.c reducers/drop_pragma.c \
	reducers/drop_qualifier.c reducers/drop_run.c reducers/drop_specifier.c reducers/drop_statement.c \
	reducers/drop_template_parameter.c reducers/drop_tokens.c reducers/drop_with_users.c \
	reducers/expression_to_literal.c reducers/expression_to_parameter.c reducers/fold_into_base.c \
	reducers/fold_specialization.c reducers/hide_name.c reducers/hoist_expression.c \
	reducers/hoist_the_expression_into_a_variable.c reducers/inline_alias.c reducers/inline_argument.c \
	reducers/inline_call.c reducers/inline_variable.c reducers/lambda_to_kernel.c \
	reducers/launch_to_instantiation.c reducers/lift_member.c reducers/local_to_parameter.c \
	reducers/loop_to_variable.c reducers/merge_base.c reducers/merge_declaration.c reducers/merge_names.c \
	reducers/merge_namespaces.c reducers/name_the_parameter.c reducers/name_the_struct.c reducers/neutral_name.c \
	reducers/operator_to_function.c reducers/plain_print.c reducers/point_at_device_function.c \
	reducers/proposals.c reducers/reducer.h reducers/resolve_type.c reducers/resolve_value.c \
	reducers/return_void.c reducers/rewrite.h reducers/shorten_pack.c reducers/shorten_syntax.c \
	reducers/shrink_asm.c reducers/shrink_string.c reducers/shrink_table.c reducers/simplest_declaration.c \
	reducers/spell_out_the_auto_parameters.c reducers/statement_to_part.c reducers/substitution.c \
	reducers/table.c reducers/type_to_argument.c reducers/type_to_innermost.c reducers/type_to_int.c \
	reducers/type_to_struct.c reducers/unwrap_class.c reducers/unwrap_namespace.c reducers/unwrap_statement.c \
	reducers/use_directly.c

CLI_SOURCES = \
	src/cli/arguments.c src/cli/cli.h src/cli/history.c src/cli/main.c src/cli/options.h src/cli/output.c \
	src/cli/reduce.c src/cli/triage.c

cureduce_SOURCES = $(CLI_SOURCES) src/engine/pool.c

cureduce_clang_SOURCES = src/clang_helper/helper.h src/clang_helper/links.c src/clang_helper/main.c
cureduce_clang_CFLAGS = $(BASE_CFLAGS) $(CLANG_CFLAGS)
cureduce_clang_LDADD = $(CLANG_LIBS)

cureduce_preload_so_SOURCES = src/preload/preload.h src/preload/protocol.h src/preload/snapshot.c src/preload/stacks.c
cureduce_preload_so_CFLAGS = $(BASE_CFLAGS) -fPIC -fvisibility=hidden
cureduce_preload_so_LDFLAGS = -shared
cureduce_preload_so_LDADD = -ldl

check_PROGRAMS = unit
unit_SOURCES = \
	tests/unit/commands.c tests/unit/edits.c tests/unit/engine.c tests/unit/failures.c tests/unit/guesses.c \
	tests/unit/main.c tests/unit/reducers.c tests/unit/syntax.c tests/unit/unit.h src/engine/pool.c
unit_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_TREE='"$(abs_srcdir)"'
TESTS = unit

EXTRA_PROGRAMS = cureduce-reading cureduce-simulated fuzz-parsers
cureduce_reading_SOURCES = bench/reader/extents.c bench/reader/main.c bench/reader/reading.h src/engine/pool.c
cureduce_reading_CFLAGS = $(AM_CFLAGS) $(CLANG_CFLAGS)
cureduce_reading_LDADD = $(LDADD) $(CLANG_LIBS)
fuzz_parsers_SOURCES = tests/fuzz/parsers.c src/engine/pool.c
fuzz_parsers_LDFLAGS = -fsanitize=fuzzer
cureduce_simulated_SOURCES = $(CLI_SOURCES) bench/virtual_pool.c
cureduce_simulated_LDFLAGS = -Wl,--wrap=clock_now
CLEANFILES = $(EXTRA_PROGRAMS)

dist_man_MANS = packaging/cureduce.1
dist_doc_DATA = README.md CHANGELOG.md LICENSE
manualdir = $(docdir)/docs
dist_manual_DATA = docs/architecture.md docs/benchmarks.md docs/database.md docs/example-report.md docs/failures.md \
	docs/reports.md docs/speed.svg docs/triage.md docs/usage.md
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = packaging/cureduce.bash
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = packaging/_cureduce

EXTRA_DIST = .clang-format .clang-tidy ruff.toml bench corpus debian scripts tests
dist-hook:
	rm -rf '$(distdir)/bench/out'
	find '$(distdir)' \( -name '*.o' -o -name .deps -o -name .dirstamp -o -name __pycache__ \) -prune -exec rm -rf {} +

.PHONY: test-programs lint-flags
test-programs: $(check_PROGRAMS)
lint-flags:
	@echo -std=c11 -D_GNU_SOURCE -Isrc -I. -DCOMPANIONS_FROM_BINDIR='""' -DSOURCE_TREE='""' -DPACKAGE_VERSION='""' \
		$(GLIB_CFLAGS) $(CLANG_CFLAGS)
