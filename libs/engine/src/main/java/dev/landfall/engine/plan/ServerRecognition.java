package dev.landfall.engine.plan;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.ServerStamp;
import dev.landfall.connector.source.Source;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import java.util.Map;

/**
 * Decides whether a server that has no lasting id is the one from which a table was loaded. If it is, the job keeps the
 * ledger's name for the server, and with it the table and the cursor. If it is not, the job gets another name for the
 * server, and is refused like the job of any other server.
 */
final class ServerRecognition {
    private final Options options;
    private final Source source;
    private final ManagedTarget target;
    private final ServerStamp now;
    private final Map<TablePath, Job> owners;

    ServerRecognition(Options options, Source source, ManagedTarget target, ServerStamp now) {
        this.options = options;
        this.source = source;
        this.target = target;
        this.now = now;
        this.owners = target.ledger().owners();
    }

    Assignment settle(Assignment assignment) {
        Job owner = owners.get(assignment.target());
        String server = owner == null ? now.identity() : server(assignment, owner);
        return new Assignment(assignment.table(), assignment.target(), Jobs.onServer(assignment.job(), server, now));
    }

    private String server(Assignment assignment, Job owner) {
        String recorded = Jobs.server(owner);
        ServerStamp then = Jobs.stamp(owner).orElse(null);
        boolean sameTable = owner.source().equals(assignment.job().source());
        if (Jobs.readsFrom(owner, now.identity())) {
            // A table that is replaced whole inherits nothing, so its rows need not be looked at.
            boolean same = then == null
                    || then.isContinuedBy(now)
                    || !sameTable
                    || !Jobs.accumulates(owner)
                    || overlap(assignment, false).isMost();
            return same ? recorded : now.identity() + ", " + now.process() + " with other rows";
        }
        boolean mayHaveMoved = sameTable
                && (then == null ? isSameProduct(recorded) : then.product().equals(now.product()));
        if (!mayHaveMoved) {
            return now.identity();
        }
        // Servers that one script has set up have tables of the same age, so some rows must agree as well.
        boolean sameFiles = then != null && then.sharesTablesWith(now);
        RowOverlap rows = overlap(assignment, sameFiles);
        if (rows.isMost() || (sameFiles && rows.isAny())) {
            return recorded;
        }
        return recorded.equals(now.identity()) ? now.identity() + ", " + now.process() : now.identity();
    }

    /** A job of format 1 has no stamp, but the server's name begins with the product and ends with the database. */
    private boolean isSameProduct(String recorded) {
        int colon = now.product().indexOf(':');
        return recorded.startsWith(now.product().substring(0, colon + 1))
                && recorded.endsWith(now.product().substring(colon));
    }

    private RowOverlap overlap(Assignment assignment, boolean sameFiles) {
        return RowOverlap.of(options, source, target, assignment, sameFiles);
    }
}
