package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.jdbc.connection.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** Names a job's replication slot and publication, and creates them at the job's first start. */
final class Subscription {
    private static final Duration SILENT_WAIT = Duration.ofSeconds(2);

    private final Database database;
    private final Options options;
    private final Slots slots;
    private final OldWriters beforeSlot;

    Subscription(Database database, Options options) {
        this.database = database;
        this.options = options;
        this.slots = new Slots(database);
        this.beforeSlot = OldWriters.ofServer(database);
    }

    /** See {@link SourceLog#begin}. */
    WalPosition begin(@Nullable String typed, @Nullable WalPosition earlier) {
        String slot = options.get(PostgresCaptureOptions.SLOT)
                .or(() -> Optional.ofNullable(earlier).map(WalPosition::slot))
                .orElseGet(() ->
                        Slots.PREFIX + Digest.of(UUID.randomUUID().toString()).substring(0, 12));
        long lsn = 0;
        if (typed != null) {
            if (!typed.matches("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}")
                    || !options.has(PostgresCaptureOptions.SLOT)
                    || !options.has(PostgresCaptureOptions.PUBLICATION)) {
                throw LandfallException.usage(
                        "On PostgreSQL, %s takes a position such as 16/B374D848, with the %s and the %s that have kept the changes since."
                                .formatted(
                                        CursorOptions.START_FROM,
                                        PostgresCaptureOptions.SLOT,
                                        PostgresCaptureOptions.PUBLICATION));
            }
            lsn = LogSequenceNumber.valueOf(typed).asLong();
            slots.require(slot, lsn);
        }
        return new WalPosition(
                slot, options.get(PostgresCaptureOptions.PUBLICATION).orElse(Slots.publicationOf(slot)), lsn, 0);
    }

    /** See {@link SourceLog#obstacle}. */
    Optional<String> obstacle(WalPosition position) {
        if (position.lsn() != 0) {
            return Optional.empty();
        }
        Instant end = Instant.now().plus(SILENT_WAIT);
        Optional<String> writer = beforeSlot.oneLeft();
        while (writer.isPresent() && Instant.now().isBefore(end)) {
            PostgresLog.pause(20 * PostgresLog.RECHECK_MILLIS);
            writer = beforeSlot.oneLeft();
        }
        return writer.map(
                "On the source, %s is writing, and no slot can be made until it ends. Commit or end that."::formatted);
    }

    /**
     * Returns the stored position. Until its slot has been created, the options may give the slot and the publication
     * other names.
     */
    WalPosition named(WalPosition stored) {
        WalPosition position = stored.lsn() == 0 ? begin(null, stored) : stored;
        if (!options.get(PostgresCaptureOptions.SLOT).orElse(position.slot()).equals(position.slot())
                || !options.get(PostgresCaptureOptions.PUBLICATION)
                        .orElse(position.publication())
                        .equals(position.publication())) {
            throw new SourceLog.Gap("This job has followed the slot %s and the publication %s."
                    .formatted(position.slot(), position.publication()));
        }
        return position;
    }

    Publication publication(WalPosition position) {
        boolean own = position.publication().equals(Slots.publicationOf(position.slot()))
                && !options.has(PostgresCaptureOptions.PUBLICATION);
        return new Publication(database, position.publication(), own);
    }

    /**
     * Installs the {@link KeyGuard} if needed, so that a publication which is about to be created cannot stop the
     * source's writes. Returns whether the guard is new.
     */
    boolean guard(WalPosition position, Publication publication) {
        return position.lsn() == 0
                && publication.isOwn()
                && !options.isOn(PostgresCaptureOptions.UNGUARDED)
                && !publication.exists()
                && new KeyGuard(database).require();
    }

    /** Returns where to read from, which the slot is sure to reach back to. */
    WalPosition open(WalPosition named, Publication publication) {
        if (named.lsn() != 0 && !publication.exists()) {
            throw new SourceLog.Gap(
                    "The source has no publication " + named.publication() + ", so changes may have been missed.");
        }
        WalPosition position = named.lsn() == 0 ? create(named, publication) : named;
        slots.require(position.slot(), position.lsn());
        return position;
    }

    private WalPosition create(WalPosition position, Publication publication) {
        // A slot cannot read changes from before its publication was made.
        if (publication.isOwn()
                && !publication.exists()
                && slots.find(position.slot()).isPresent()) {
            if (options.has(PostgresCaptureOptions.SLOT)) {
                throw LandfallException.usage(
                        "The slot %s exists. Name its publication with %s, or remove it with 'landfall capture remove'."
                                .formatted(position.slot(), PostgresCaptureOptions.PUBLICATION));
            }
            slots.remove(position.slot());
        }
        publication.create();
        publication.check();
        return position.at(slots.create(position.slot()), 0);
    }
}
