package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.ServerStamp;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.ledger.Job;
import dev.landfall.transform.Transforms;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds the {@link Job} that the ledger records from a run's options, restores the options from a recorded job, and
 * answers questions about jobs.
 */
public final class Jobs {
    static final String SERVER = "source server";
    private static final String STREAM = "stream";
    private static final String DELETES = "rule for captured deletes";
    private static final String KIND = "kind";
    private static final String HASH_KEY = "hash key";

    /** A setting that is no option. A table that was read with its descendants has it, and it lists those left out. */
    private static final String APART = "descendants left out";

    /** Another such setting. The source table was a plain one, which is read without being named. */
    private static final String PLAIN = "plain table";

    static final String CURSOR = CursorOptions.CURSOR.toString();
    static final String WHERE = SyncOptions.WHERE.toString();

    /** With these a job has other rows, or other columns, than without. */
    private static final List<Option<?>> TRAITS = Stream.concat(
                    SourceOptions.SELECTING.stream(),
                    Stream.of(
                            SyncOptions.WHERE,
                            CursorOptions.OPERATION_COLUMN,
                            MappingOptions.MAP_COLUMN,
                            MappingOptions.CASE,
                            TransformOptions.SELECT,
                            TransformOptions.TRANSFORM,
                            LoadOptions.TARGET_COLUMNS))
            .toList();

    private static final List<Option<?>> OTHER_SETTINGS = List.of(
            SyncOptions.KEY,
            SyncOptions.ALLOW_ROW_SECURITY,
            RunOptions.SERIES,
            SyncOptions.ONCE,
            WriteOptions.MODE,
            LoadOptions.REPLACE_WHERE,
            WriteOptions.ON_SCHEMA_CHANGE,
            WriteOptions.NO_OWNER,
            LoadOptions.ON_DUPLICATE,
            MappingOptions.LOOSE_TEXT,
            MappingOptions.LOCAL_ZONE,
            SourceOptions.ZONE,
            LoadOptions.EMPTY_NUMBER_IS_NULL,
            CursorOptions.CURSOR,
            CursorOptions.PURGE_CHANGES,
            MappingOptions.EXCLUDE_COLUMN,
            MappingOptions.TYPE_MAP,
            MappingOptions.DATE_FORMAT,
            MappingOptions.CHARSET);

    private Jobs() {}

    /** The job of a table, so far without a cursor: not every table can use one. */
    public static Job of(SourceName source, String server, Options all) {
        Map<String, String> traits = new HashMap<>(Map.of(SERVER, server));
        Transforms transforms = new Transforms(all);
        // Another table's steps are no part of this one's job.
        Options options = all.with(TransformOptions.TRANSFORM, transforms.typedFor(source.table()));
        Optional.of(transforms.keyCheck(source.table()))
                .filter(check -> !check.isEmpty())
                .ifPresent(check -> traits.put(HASH_KEY, check));
        Map<String, List<String>> settings = new HashMap<>();
        Stream.concat(TRAITS.stream(), OTHER_SETTINGS.stream())
                .filter(options::has)
                .forEach(option -> {
                    settings.put(option.name(), options.typed(option));
                    // A lone star keeps a table's columns in their order, so the job is the same with it as without.
                    boolean star = option.equals(TransformOptions.SELECT)
                            && options.typed(option).equals(List.of("*"));
                    if (TRAITS.contains(option) && !star) {
                        traits.put(
                                option.toString(),
                                String.join(" ", options.typed(option)).strip());
                    }
                });
        if (options.has(SourceOptions.MERGE) && options.has(SyncOptions.EXCLUDE_TABLE)) {
            // A table that is left out is no part of a merged one.
            settings.put(SyncOptions.EXCLUDE_TABLE.name(), options.typed(SyncOptions.EXCLUDE_TABLE));
        }
        return new Job(source, traits, settings);
    }

    /** The job with a record of its table's kind, and of which inheriting tables it reads, since that depends on what else its run selects. */
    static Job reading(Job job, SourceTable table) {
        Map<String, List<String>> settings = new HashMap<>(job.settings());
        if (table.kind() == SourceTable.Kind.TABLE) {
            settings.put(PLAIN, List.of());
        }
        if (table.readsDescendants()) {
            settings.put(APART, table.apart().stream().map(TablePath::toString).toList());
        }
        return new Job(job.source(), job.traits(), settings);
    }

    /** Whether the job's source table is known to have been neither a view nor a partition. */
    public static boolean readPlainTable(Job job) {
        return job.settings().containsKey(PLAIN);
    }

    /** A listed table as a recorded job has read it. A polling stream's sink cannot record that, so the listing stands. */
    static SourceTable asRead(Job job, SourceTable listed) {
        List<String> apart = job.settings().get(APART);
        return isStream(job) && !isCapture(job)
                ? listed
                : new SourceTable(listed.path(), listed.kind(), listed.descendants(), List.of())
                        .without(table -> apart == null || apart.contains(table.toString()));
    }

    /** Fails unless the keys at hand are those that the job's table was hashed with. */
    static void checkHashKeys(Job job, Transforms transforms) {
        if (!transforms.keyCheck(job.source().table()).equals(job.traits().getOrDefault(HASH_KEY, ""))) {
            throw LandfallException.usage(
                    "The rows of %s were hashed with another key than the one that its %s leads to here. Give it the key of the sync."
                            .formatted(job.source(), TransformOptions.TRANSFORM));
        }
    }

    /** A stream's job is never a sync's, or another stream's: each keeps its own position. */
    static Job ofStream(Job job, String stream) {
        return with(job, STREAM, stream);
    }

    /** A job whose source keeps its own position. It finds its earlier rows by their file's name, so it shares no table. */
    static Job ofRecords(Job job) {
        return with(job, KIND, "records");
    }

    static Job withMode(Job job, WriteOptions.Mode mode) {
        Map<String, List<String>> settings = new HashMap<>(job.settings());
        settings.put(WriteOptions.MODE.name(), List.of(Parsers.word(mode)));
        return new Job(job.source(), job.traits(), settings);
    }

    /**
     * Returns the placeholder owner of a table that was created from a model. The first job that loads the table
     * becomes its owner.
     */
    public static Job ofModel(TablePath table) {
        return new Job(new SourceName("model", table), Map.of(SERVER, "", KIND, "model"), Map.of());
    }

    static boolean isModel(Job job) {
        return "model".equals(job.traits().get(KIND));
    }

    static Job ofCapture(Job job, boolean softDeletes) {
        return with(job, DELETES, softDeletes ? "soft" : "hard");
    }

    /** The job as it would be if it ran once and ended. */
    static Job withoutStream(Job job) {
        return job.without(STREAM).without(DELETES);
    }

    /** How a job differs from a table's owner, in words. */
    static List<String> differences(Job job, Job owner) {
        if (isStream(job) == isStream(owner)) {
            return job.differencesFrom(owner);
        }
        String kind = isStream(owner)
                ? "it is kept by \"%s\", which runs until stopped"
                        .formatted(owner.traits().get(STREAM))
                : "it is loaded by a sync, not by a stream or a capture";
        return Stream.concat(Stream.of(kind), withoutStream(job).differencesFrom(withoutStream(owner)).stream())
                .toList();
    }

    /** Whether the job applies a change log. */
    public static boolean isCapture(Job job) {
        return job.traits().containsKey(DELETES);
    }

    public static boolean deletesSoftly(Job job) {
        return "soft".equals(job.traits().get(DELETES));
    }

    public static boolean isStream(Job job) {
        return job.traits().containsKey(STREAM);
    }

    /** The name of the stream, or of the job without end, that the job is a part of. */
    public static Optional<String> stream(Job job) {
        return Optional.ofNullable(job.traits().get(STREAM));
    }

    static Job withCursor(Job job, String column) {
        return with(job, CURSOR, column.toLowerCase(Locale.ROOT));
    }

    private static Job with(Job job, String trait, String value) {
        Map<String, String> traits = new HashMap<>(job.traits());
        traits.put(trait, value);
        return new Job(job.source(), traits, job.settings());
    }

    /** The job as it was before it was given its cursor. */
    public static Job withoutCursor(Job job) {
        return job.without(CURSOR);
    }

    /** The options that shaped a recorded job's rows. */
    public static Options settings(Job job) {
        Map<String, List<String>> options = new HashMap<>(job.settings());
        options.remove(APART);
        options.remove(PLAIN);
        return Options.restore(options);
    }

    /** The column by which a job reads its table, in lower case, if it does. */
    public static Optional<String> cursor(Job job) {
        return Optional.ofNullable(job.traits().get(CURSOR));
    }

    public static String server(Job job) {
        return requireNonNull(job.traits().get(SERVER));
    }

    /** The job on a server that has no lasting id, under the name that has been settled for that server. */
    static Job onServer(Job job, String server, ServerStamp stamp) {
        Map<String, List<String>> settings = new HashMap<>(job.settings());
        settings.put(JobOptions.SOURCE_STAMP.name(), stamp.stored());
        return with(new Job(job.source(), job.traits(), settings), SERVER, server);
    }

    static Optional<ServerStamp> stamp(Job job) {
        return ServerStamp.of(job.settings().getOrDefault(JobOptions.SOURCE_STAMP.name(), List.of()));
    }

    /** The job as a resumed load must find it: without what a restart of its source changes, or format 1 did not record. */
    static Job resumable(Job job) {
        Map<String, List<String>> settings = new HashMap<>(job.settings());
        settings.remove(JobOptions.SOURCE_STAMP.name());
        settings.remove(PLAIN);
        return new Job(job.source(), job.traits(), settings);
    }

    /** Whether the job last read a source of this identity. */
    public static boolean readsFrom(Job job, String identity) {
        return stamp(job).map(ServerStamp::identity).orElse(server(job)).equals(identity);
    }

    /** Whether two jobs are the same, but perhaps for their cursors. */
    public static boolean alike(Job one, Job other) {
        return one.without(CURSOR).differencesFrom(other.without(CURSOR)).isEmpty();
    }

    /** Whether two jobs are runs of one series, on one server. A cursor holds only for the rows that it was found in. */
    static boolean inOneSeries(Job one, Job other) {
        List<String> series = one.settings().get(RunOptions.SERIES.name());
        return series != null
                && series.equals(other.settings().get(RunOptions.SERIES.name()))
                && Stream.of(SERVER, HASH_KEY)
                        .allMatch(trait -> Objects.equals(
                                one.traits().get(trait), other.traits().get(trait)))
                && cursor(one).isEmpty()
                && cursor(other).isEmpty();
    }

    /** Whether two jobs read the same table, query or merge of the same server, whatever they take from it. */
    public static boolean readsSameTable(Job one, Job other) {
        return one.source().table().equals(other.source().table())
                && Stream.concat(
                                Stream.of(SERVER),
                                SourceOptions.SELECTING.stream().map(Option::toString))
                        .allMatch(trait -> Objects.equals(
                                one.traits().get(trait), other.traits().get(trait)));
    }

    /**
     * Whether the job writes only a part of its table, and leaves the rest to others. One that reads by a cursor cannot: it
     * would take their rows for its own, read again.
     */
    public static boolean shares(Job job) {
        Options settings = settings(job);
        return settings.has(LoadOptions.REPLACE_WHERE)
                || (settings.is(WriteOptions.MODE, WriteOptions.Mode.APPEND)
                        && !job.traits().containsKey(KIND)
                        && !settings.has(CursorOptions.CURSOR));
    }

    /** Whether the job lays no claim to its table, and counts on nothing in it. */
    static boolean ownsNothing(Job job) {
        return settings(job).isOn(WriteOptions.NO_OWNER);
    }

    /** Whether the job's table holds rows that its source may no longer have. */
    public static boolean accumulates(Job job) {
        Options settings = settings(job);
        WriteOptions.Mode usual = cursor(job).isPresent() ? WriteOptions.Mode.UPSERT : WriteOptions.Mode.REPLACE;
        return isStream(job)
                || settings.has(LoadOptions.REPLACE_WHERE)
                || (settings.get(WriteOptions.MODE).orElse(usual) != WriteOptions.Mode.REPLACE
                        && !replacedInstead(job));
    }

    /** Whether the job was given a cursor that its table cannot use. */
    public static boolean replacedInstead(Job job) {
        return job.settings().containsKey(CursorOptions.CURSOR.name())
                && cursor(job).isEmpty();
    }
}
