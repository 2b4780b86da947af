package dev.landfall.filetarget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads through a store that fails at a chosen call, or that lets its login write but not look. */
class StoreFaultsTest {
    @TempDir
    Path out;

    private int loads;

    /** @param before is told each method of the store that is about to be called, and each that has returned */
    private Target open(Consumer<String> before, String... options) {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.TARGET, out + "/");
        Store real = Stores.open(endpoint);
        Store store = (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, (self, method, arguments) -> {
                    before.accept(method.getName());
                    try {
                        Object result = method.invoke(real, arguments);
                        before.accept("after " + method.getName());
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        Options given = Options.restore(Stream.of(options)
                .map(option -> option.split("=", -1))
                .collect(Collectors.toMap(option -> option[0], option -> List.of(option[1]))));
        return new FileTarget(store, new TableNames(endpoint, store, given), given);
    }

    private static TableSchema schema(TablePath path) {
        return new TableSchema(
                path,
                List.of(Column.of("k", DataType.of(TypeKind.TEXT)), Column.of("v", DataType.of(TypeKind.TEXT))),
                List.of(),
                null);
    }

    private static TableLoad load(Target target, TablePath path, Write write) {
        TableSchema schema = schema(path);
        return target.newLoad(
                new LoadSpec(new TableModel(schema, Map.of(), false), null, schema, List.of(), WritePlan.of(write)));
    }

    /** Stages a row in each split, and adds them to those that are expected. */
    private Commit stage(Target target, TablePath path, Write write, int splits, List<String> expected) {
        CommitId id = new CommitId(path, ++loads, "abc");
        TableLoad load = load(target, path, write);
        load.check();
        load.begin(id);
        List<Committable> staged = new ArrayList<>();
        for (int number = 1; number <= splits; number++) {
            Split split = new Split(number, "", "");
            try (SplitWriter writer = splits == 1 ? load.onlyWriter(id, split) : load.writer(id, split)) {
                List<String> row = List.of("p" + (loads + number), "load " + loads);
                RowBatchBuilder rows = new RowBatchBuilder(schema(path));
                rows.addRow(row);
                expected.add(row.toString());
                writer.write(rows.build());
                staged.add(writer.prepare());
            }
        }
        return new Commit(id, staged, RowCounts.NONE, schema(path), RowLimit.ANY);
    }

    private static List<String> rows(Target target, TablePath path) {
        Scan scan = target.scan(schema(path));
        List<String> rows = new ArrayList<>();
        for (Split split : scan.split(new SplitHints(1, null, null)).splits()) {
            try (SplitReader reader = scan.open(split)) {
                RowBatch batch = reader.next();
                IntStream.range(0, batch.size())
                        .forEach(row -> rows.add(batch.texts(row).toString()));
            }
        }
        return rows;
    }

    private List<String> leftOvers() throws IOException {
        try (Stream<Path> all = Files.walk(out)) {
            return all.filter(path -> path.toString().matches(".*/(\\.|_landfall_staging).*")
                            || (path.toFile().isDirectory() && path.toFile().list().length == 0))
                    .map(Path::toString)
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource({"t.csv, 1, false", "t.csv, 2, false", "t/, 2, false", "t/, 2, true"})
    void aCommitThatIsCutShortAtAnyCallIsFinishedByARepeatAndNeverMadeTwice(String name, int splits, boolean appends)
            throws IOException {
        TablePath path = new TablePath("", out + "/" + name);
        Write write = appends ? new Write.Append(null) : Write.Replace.ALL;
        String[] options = {"partition-by=k"};
        Target sound = open(call -> {}, options);
        List<String> expected = new ArrayList<>();
        Commit earlier = null;
        boolean cut = true;
        for (int limit = 0; cut; limit++) {
            if (!appends) {
                expected.clear();
            }
            Commit commit = stage(sound, path, write, splits, expected);
            AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
            TableLoad failing = load(
                    open(
                            call -> {
                                if (!call.equals("after create") && left.getAndDecrement() <= 0) {
                                    throw LandfallException.retryable("Cut.");
                                }
                            },
                            options),
                    path,
                    write);
            left.set(limit);
            try {
                cut = !failing.commit(commit).published() || left.get() < 0;
            } catch (LandfallException e) {
                assertThat(e).hasMessage("Cut.");
            }
            // The job that finishes the commit has other options.
            TableLoad again = load(open(call -> {}, "target-format=jsonl"), path, write);
            assertThat(again.isCommitted(commit.id()) || again.commit(commit).published())
                    .isTrue();
            if (earlier != null) {
                assertThat(again.commit(earlier).published()).isTrue();
            }
            earlier = commit;

            assertThat(rows(sound, path)).as("cut at call %s", limit).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(leftOvers()).as("cut at call %s", limit).isEmpty();
        }
        assertThat(loads).isGreaterThan(5);
    }

    @ParameterizedTest
    @CsvSource({"t.csv, 1", "t.csv, 2", "t/, 2"})
    void anAbortLeavesNothingAndItsCommitIsRefused(String name, int splits) {
        TablePath path = new TablePath("", out + "/" + name);
        Commit commit = stage(open(call -> {}), path, Write.Replace.ALL, splits, new ArrayList<>());
        Target other = open(call -> {});
        assertThat(other.describe(path)).isEmpty();

        other.abort(commit.id());

        assertThat(load(other, path, Write.Replace.ALL).commit(commit).published())
                .isFalse();
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void ofTwoAppendsThatKnowNothingOfEachOtherOnlyTheFirstIsCommitted() {
        TablePath path = new TablePath("", out + "/t/");
        Target target = open(call -> {});
        Write append = new Write.Append(null);
        List<String> expected = new ArrayList<>();
        Commit first = stage(target, path, append, 1, expected);
        Commit second = stage(target, path, append, 1, new ArrayList<>());

        assertThat(load(target, path, append).commit(first).published()).isTrue();
        assertThat(load(target, path, append).commit(second).failure()).hasMessageContaining("another ledger");
        assertThat(rows(target, path)).isEqualTo(expected);
    }

    @Test
    void aLoginThatMayWriteButNotLookCanReplaceAFile() {
        Target blind = open(
                call -> {
                    if (List.of("stat", "list", "open").contains(call)) {
                        throw LandfallException.usage("Permission denied.");
                    }
                },
                "mode=replace");
        TablePath path = blind.nameTables(List.of(new SourceName("shop", new TablePath("public", "t"))), false)
                .get(0);

        Commit commit = stage(blind, path, Write.Replace.ALL, 1, new ArrayList<>());

        assertThat(load(blind, path, Write.Replace.ALL).commit(commit).published())
                .isTrue();
        assertThat(out.resolve("t.csv")).hasContent("k,v\np2,load 1\n");
    }

    @Test
    void partitionsThatAFileSystemCannotTellApartAreRefused() throws IOException {
        TablePath path = new TablePath("", out + "/t/");
        Target target = open(call -> {}, "partition-by=k");
        Files.createDirectories(out.resolve("t/k=P2"));
        Commit commit = stage(target, path, Write.Replace.ALL, 1, new ArrayList<>());
        // Where letter case is ignored, the staged plan answers to this name too.
        Files.write(
                out.resolve("t/_landfall_staging-1-abc/PLAN"),
                new byte[0],
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);

        assertThat(load(target, path, Write.Replace.ALL).commit(commit).failure())
                .hasMessageContaining("k=p2 differs");
    }
}
