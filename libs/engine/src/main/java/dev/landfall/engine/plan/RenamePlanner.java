package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.TableRename;
import dev.landfall.modelsync.ChangePolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Plans how a target table follows its source table to a new name. The sink runs the renames that {@link #plan}
 * returns, and asks {@link #rest} which are left after a crash.
 */
public final class RenamePlanner {

    private final Options options;
    private final ManagedTarget target;
    private final SinkPlanner planner;

    RenamePlanner(Options options, ManagedTarget target, SinkPlanner planner) {
        this.options = options;
        this.target = target;
        this.planner = planner;
    }

    /**
     * Returns the renames, in order.
     *
     * @param before the table's job under its old name
     * @param proposals receives any statements that must wait for the user's approval
     */
    public List<TableRename> plan(TablePath from, Job before, Job after, Consumer<List<String>> proposals) {
        SinkPlanner.Place place = planner.place(after.source(), from);
        ChosenName name = place.chosen().keySet().stream().findFirst().orElse(null);
        TablePath to = place.target();
        Ownership table = Ownership.of(target, from);
        TableRename stays = new TableRename(from, from, after, name, null);
        if (to.equals(from)) {
            return isOf(table, before) ? List.of(stays) : List.of();
        }
        Ownership there = Ownership.of(target, to);
        if (!isOf(table, before)) {
            // Its copy is yet to come, and goes wherever a new table's would.
            return table.current() == null && there.current() == null
                    ? List.of(new TableRename(from, to, after, name, null))
                    : List.of();
        }
        ChangePolicy policy = table.changePolicy(options, target, proposals);
        policy.refuseUnderFail(true, "it has been renamed to " + after.source().table());
        boolean kept = isOf(there, after);
        if (!table.usersOwn()
                && policy.rule() != WriteOptions.OnSchemaChange.KEEP
                && target.models().canMake(new SchemaChange.RenameTable(to))) {
            if (there.current() != null && (!kept || there.usersOwn())) {
                throw LandfallException.failed(
                        "%s has been renamed to %s, but %s exists, and this job did not create it. Rename or drop that table, or choose another name with %s."
                                .formatted(before.source(), after.source().table(), to, MappingOptions.MAP_TABLE));
            }
            List<TableRename> moves = new ArrayList<>(kept ? List.of(retire(to, aside(to), after)) : List.of());
            moves.add(new TableRename(from, to, after, name, ddl(from, to)));
            if (!policy.allowed(moves.stream()
                            .map(move -> requireNonNull(move.ddl()))
                            .toList())
                    .isEmpty()) {
                target.createSchema(to.schema());
                return moves;
            }
        }
        if (!to.schema().equals(from.schema())) {
            throw LandfallException.failed(
                    "%s is to stay where it is, but the rows of %s land in the schema %s. Drop it, or rename it yourself, and start the capture once with %s %s."
                            .formatted(
                                    from,
                                    after.source(),
                                    to.schema(),
                                    CaptureOptions.RECOPY,
                                    after.source().table()));
        }
        return kept ? List.of(retire(to, to, after), stays) : List.of(stays);
    }

    /** The statements still to be run, if some of them have been: where DDL commits by itself, a crash can leave that. */
    public Optional<List<String>> rest(List<TableRename> moves) {
        List<TableRename> renames =
                moves.stream().filter(move -> move.ddl() != null).toList();
        boolean begun = !renames.isEmpty()
                && exists(renames.get(0).to())
                && (renames.size() > 1 || !exists(renames.get(0).from()));
        return begun
                ? Optional.of(renames.stream()
                        .filter(move -> !exists(move.to()))
                        .map(move -> requireNonNull(move.ddl()))
                        .toList())
                : Optional.empty();
    }

    /** Parts a table that the source has dropped from its source's name, which is wanted again. */
    private TableRename retire(TablePath from, TablePath to, Job job) {
        TablePath table = job.source().table();
        SourceName dropped =
                new SourceName(job.source().source(), new TablePath(table.schema(), table.name() + " (dropped)"));
        return new TableRename(
                from,
                to,
                new Job(dropped, job.traits(), job.settings()),
                new ChosenName(dropped, to),
                from.equals(to) ? null : ddl(from, to));
    }

    private TablePath aside(TablePath table) {
        Set<TablePath> named = Set.copyOf(target.ledger().tableNames().values());
        return DdlPlanner.namesAside(table.name())
                .map(name -> new TablePath(table.schema(), name))
                .filter(path -> !named.contains(path) && !exists(path))
                .findFirst()
                .orElseThrow();
    }

    private String ddl(TablePath from, TablePath to) {
        return target.models().statement(from, new SchemaChange.RenameTable(to));
    }

    private boolean exists(TablePath table) {
        return target.describe(table).isPresent();
    }

    private static boolean isOf(Ownership table, Job job) {
        TableRecord.Published last = table.published();
        return last != null && last.owner().fingerprint().equals(job.fingerprint());
    }
}
