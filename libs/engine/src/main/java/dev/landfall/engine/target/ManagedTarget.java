package dev.landfall.engine.target;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.OnDuplicate;
import dev.landfall.connector.target.Rolling;
import dev.landfall.connector.target.SqlTarget;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowDigests;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TransactionalTarget;
import dev.landfall.ledger.detached.DetachedLedger;
import dev.landfall.modelsync.ModelSync;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An open target together with its ledger and its model sync. The engine reaches every target through this class, which
 * hides where the ledger is kept and whether the target is a SQL database. Thread-safe.
 */
public final class ManagedTarget implements AutoCloseable {
    private final String scheme;
    private final Target target;
    private final TargetCapabilities capabilities;
    private final CommitProtocol protocol;

    private ManagedTarget(String scheme, Target target, TargetCapabilities capabilities, CommitProtocol protocol) {
        this.scheme = scheme;
        this.target = target;
        this.capabilities = capabilities;
        this.protocol = protocol;
    }

    /** The connector of the target that the options name. Fails if they ask for a ledger that it cannot have. Connects to nothing. */
    public static TargetConnector connector(Options options) {
        TargetConnector connector = Connectors.find(TargetConnector.class, EndpointOptions.TARGET.resolve(options));
        if (connector.capabilities().has(Feature.HOLDS_LEDGER)
                && EndpointOptions.LEDGER.all().stream().anyMatch(options::has)) {
            throw LandfallException.usage(
                    "This target keeps its own ledger, so that rows and positions commit together. Leave out "
                            + EndpointOptions.LEDGER.url() + ".");
        }
        return connector;
    }

    /**
     * Connects to the target that the options name, and to its ledger.
     *
     * @param channels the most threads that will use it at once
     */
    public static ManagedTarget open(Options options, int channels) {
        Endpoint endpoint = EndpointOptions.TARGET.resolve(options);
        TargetConnector connector = connector(options);
        Target target = connector.open(endpoint, options, channels);
        try {
            if ((target instanceof TransactionalTarget)
                    != connector.capabilities().has(Feature.HOLDS_LEDGER)) {
                throw LandfallException.failed(
                        "The connector of %s:// must declare HOLDS_LEDGER exactly if its target is a TransactionalTarget."
                                .formatted(endpoint.scheme()));
            }
            CommitProtocol protocol = target instanceof TransactionalTarget transactional
                    ? new SingleTransactionCommit(transactional)
                    : new TwoPhaseCommit(
                            target,
                            DetachedLedger.open(options, target, channels),
                            options.isOn(SyncOptions.TAKE_OVER));
            return new ManagedTarget(endpoint.scheme(), target, connector.capabilities(), protocol);
        } catch (RuntimeException e) {
            target.close();
            throw e;
        }
    }

    public Ledger ledger() {
        return protocol.ledger();
    }

    public TargetCapabilities capabilities() {
        return capabilities;
    }

    public ModelSync models() {
        return new ModelSync(target, capabilities);
    }

    /**
     * Locks tables for a run, and finishes any commit to them that an earlier run left in doubt.
     *
     * @return whether there was such a commit, in which case whatever was read from the ledger before is out of date
     * @see Run#claim
     */
    public boolean claim(Run run, Collection<TablePath> tables, Map<ChosenName, TablePath> names) {
        run.claim(tables, names);
        List<CommitIntent> pending = protocol.pending().stream()
                .filter(intent -> tables.contains(intent.id().table()))
                .toList();
        pending.forEach(intent -> protocol.recover(run, intent));
        return !pending.isEmpty();
    }

    /** The tables with a commit in doubt whose rows came by a stream, in messages that meet a condition. */
    public List<TablePath> tablesInDoubt(String stream, Predicate<Offsets> messages) {
        return protocol.pending().stream()
                .filter(intent -> intent.purpose() instanceof Purpose.Sync sync
                        && sync.offsets() != null
                        && sync.offsets().stream().equals(stream)
                        && messages.test(sync.offsets()))
                .map(intent -> intent.id().table())
                .toList();
    }

    /**
     * Gets ready to load a table. Changes nothing.
     *
     * @param current null to create the table
     * @param changes those from {@link ModelSync#compare} that are to be made
     */
    public ManagedLoad newLoad(
            TableModel wanted, @Nullable TableSchema current, List<SchemaChange> changes, WritePlan plan) {
        LoadSpec spec = models().loadSpec(wanted, current, changes, plan);
        return new ManagedLoad(this, target, spec, protocol.newLoad(spec));
    }

    /** Fails unless the target has declared all that a load asks of it, and its table is the one that the ledger knows. */
    void checkCanLoad(LoadSpec spec) {
        WritePlan plan = spec.plan();
        for (TargetCapabilities.WriteMode mode : plan.modes()) {
            if (!can(mode)) {
                throw LandfallException.usage(
                        "%s cannot be loaded in this way, since a target of %s:// cannot %s. Choose another %s."
                                .formatted(spec.path(), scheme, mode.ability(), WriteOptions.MODE));
            }
        }
        if (plan.onDuplicate() != OnDuplicate.REJECT && !capabilities.has(Feature.ON_DUPLICATE)) {
            throw LandfallException.usage("%s does not apply to %s://. Use %s upsert."
                    .formatted(LoadOptions.ON_DUPLICATE, scheme, WriteOptions.MODE));
        }
        if (!plan.before().isEmpty() || !plan.after().isEmpty()) {
            requireSql(plan.before().isEmpty() ? LoadOptions.POST_SQL : LoadOptions.PRE_SQL);
        }
        if (!plan.replacesAll()) {
            checkLedgerIsCurrent(spec.path());
        }
    }

    /** Fails if the table has had commits that the ledger does not know, unless the user takes it over. */
    public void checkLedgerIsCurrent(TablePath path) {
        protocol.checkLedgerIsCurrent(path);
    }

    /** The committed rows of a target that is no SQL database, as a source. Closing the source leaves the target open. */
    public Source readBack() {
        return new TargetAsSource(this, target);
    }

    /** Whether the target has declared a write mode. */
    public boolean can(TargetCapabilities.WriteMode mode) {
        return capabilities.writeModes().contains(mode);
    }

    /** Removes whatever a load has staged. */
    public void abort(CommitId id) {
        target.abort(id);
    }

    /** See {@link Target#apply}. The caller then records the change, which is all that it takes where the target holds the ledger. */
    public void apply(Run run, TablePath path, SchemaChange change) {
        protocol.apply(run, path, change);
    }

    /** The table as it is now. The ledger stands in for a target that does not know its columns, or whose rows have been consumed. */
    public Optional<TableSchema> describe(TablePath path) {
        Optional<TableSchema> found = target.describe(path);
        return found.filter(table -> !table.columns().isEmpty())
                .or(() -> protocol.lastCommit(path)
                        .filter(last -> found.isPresent() || isConsumed(last))
                        .map(last -> last.schema().withPath(path)))
                .or(() -> found);
    }

    /** Whether other programs may take a table's rows away, so that what is left says nothing of what it has been given. */
    private boolean isConsumed(TablePath path) {
        return capabilities.has(Feature.CONSUMED)
                && protocol.lastCommit(path).filter(this::isConsumed).isPresent();
    }

    private boolean isConsumed(CommitLog.LastCommit last) {
        return capabilities.has(Feature.CONSUMED) && last.growing();
    }

    /** Whether a table has been taken away altogether, although its jobs go on from their positions. */
    public boolean isCollected(TablePath path) {
        return isConsumed(path) && !target.exists(path);
    }

    /** How many rows all loads of a table have written or rejected. Only a ledger that is apart from its target counts them. */
    public long rowsCommitted(TablePath path) {
        return protocol.lastCommit(path).map(CommitLog.LastCommit::rows).orElse(0L);
    }

    /** For a target that lacks {@link TargetCapabilities.WriteMode#APPEND_NEW}. */
    public RowDigests rowDigests() {
        return protocol.rowDigests();
    }

    /** See {@link Target#rolling}. */
    public Optional<Rolling> rolling() {
        return target.rolling();
    }

    /** See {@link Target#decimalPrecision}. */
    public OptionalInt decimalPrecision(TablePath path) {
        return target.decimalPrecision(path);
    }

    /** See {@link Target#location}. */
    public String location() {
        return target.location();
    }

    /** Whether Landfall may have created a table. In a database that holds the ledger, its tables have control columns. */
    public boolean mayHaveCreated(TableSchema table) {
        return !capabilities.has(Feature.HOLDS_LEDGER) || ControlColumns.presentIn(table);
    }

    /** See {@link Target#nameTables}. */
    public List<TablePath> nameTables(List<SourceName> sources, boolean growing) {
        return target.nameTables(sources, growing);
    }

    /** See {@link Target#isWrittenWhole}. */
    public boolean isWrittenWhole(TablePath path) {
        return target.isWrittenWhole(path);
    }

    /** See {@link Target#spareName}. */
    public Optional<TablePath> spareName(TablePath path, int number) {
        return target.spareName(path, number);
    }

    public String defaultSchema() {
        return target.defaultSchema();
    }

    public boolean exists(TablePath path) {
        return target.exists(path) || isConsumed(path);
    }

    public OptionalLong countRows(TablePath path, long limit) {
        return isConsumed(path) ? OptionalLong.empty() : target.countRows(path, limit);
    }

    /** Whether a table that exists may have any row. */
    public boolean mayHaveRows(TablePath path) {
        return target instanceof SqlTarget sql
                ? sql.mayHaveRows(path)
                : countRows(path, 1).orElse(1) > 0;
    }

    /** Whether a column of a table that exists may be other than NULL in any row. */
    public boolean hasValues(TablePath path, String column) {
        return !(target instanceof SqlTarget sql) || sql.hasValues(path, column);
    }

    public void createSchema(String schema) {
        if (target instanceof SqlTarget sql) {
            sql.createSchema(schema);
        }
    }

    public List<String> invisibleColumns(TablePath path) {
        return target instanceof SqlTarget sql ? sql.invisibleColumns(path) : List.of();
    }

    public List<String> boundViews(TablePath path, @Nullable String column) {
        return target instanceof SqlTarget sql ? sql.boundViews(path, column) : List.of();
    }

    public List<String> brokenViews() {
        return target instanceof SqlTarget sql ? sql.brokenViews() : List.of();
    }

    /** The column, with a type that the user has spelt in the target's SQL. */
    public Column withType(Column column, String spelling) {
        return requireSql(MappingOptions.TYPE_MAP).withType(column, spelling);
    }

    /** Runs the user's statements in one transaction. */
    public void execute(List<String> statements) {
        requireSql(LoadOptions.POST_SQL).execute(statements);
    }

    private SqlTarget requireSql(Option<?> option) {
        if (target instanceof SqlTarget sql) {
            return sql;
        }
        throw LandfallException.usage(
                "%s needs a SQL database as the target, and %s:// is none.".formatted(option, scheme));
    }

    @Override
    public void close() {
        try (protocol) {
            target.close();
        }
    }
}
