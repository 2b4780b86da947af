package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.PruneRequest;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.ledger.StoredReject;
import dev.landfall.ledger.TableStatus;
import dev.landfall.transform.WithheldRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** Removes the files in which records that could not be parsed are kept out of the ledger. */
public final class WithheldRecordPruner {
    private WithheldRecordPruner() {}

    /**
     * Removes the old files of the rejects that are about to be pruned, and counts them. A file that no reject of this
     * ledger names stays, since it may be another target's.
     */
    public static long prune(Ledger ledger, PruneRequest request) {
        if (!WithheldRecords.exist()) {
            return 0;
        }
        Set<Path> named = new HashSet<>();
        Set<Path> needed = new HashSet<>();
        RejectQuery all = new RejectQuery(
                ledger.status().stream().map(TableStatus::target).toList(), true, Long.MAX_VALUE);
        ledger.rejects(all, stored -> {
            boolean stays = stored.state() == StoredReject.State.OPEN && !request.openRejectsToo();
            (stays ? needed : named)
                    .addAll(WithheldRecords.namedIn(stored.reject().reason()));
        });
        named.removeAll(needed);
        Instant limit = Instant.now().minus(request.olderThan());
        long removed = 0;
        for (Path file : named) {
            try {
                if (Files.exists(file)
                        && Files.getLastModifiedTime(file).toInstant().isBefore(limit)
                        && (request.dryRun() || Files.deleteIfExists(file))) {
                    removed++;
                }
            } catch (IOException e) {
                throw new LandfallException(
                        LandfallException.Kind.FAILED, "%s cannot be removed (%s).".formatted(file, e), e);
            }
        }
        return removed;
    }
}
