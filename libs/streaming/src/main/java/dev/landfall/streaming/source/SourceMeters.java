package dev.landfall.streaming.source;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.streaming.app.AppHealth;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a change source reports into the app's metrics, health, heartbeats and log. */
final class SourceMeters implements ChangeSource.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeSource.class);

    private final MeterRegistry registry;
    private final AppHealth health;
    private final AtomicLong retained = new AtomicLong();
    private volatile Instant caughtUp = Instant.now();
    private volatile BiConsumer<Instant, Predicate<String>> heartbeats = (asOf, tables) -> {};

    /** Until the change source has caught up, a heartbeat says only that the source is alive. */
    private volatile Runnable lastHeartbeat = () -> heartbeats.accept(Instant.EPOCH, table -> true);

    private volatile boolean healthy;

    SourceMeters(MeterRegistry registry, AppHealth health) {
        this.registry = registry;
        this.health = health;
        Gauge.builder(
                        "landfall.lag.seconds",
                        () -> Duration.between(caughtUp, Instant.now()).toMillis() / 1000.0)
                .register(registry);
    }

    void sendHeartbeatsTo(BiConsumer<Instant, Predicate<String>> collector) {
        heartbeats = collector;
    }

    /**
     * Repeats the last heartbeat unless the source has a problem, so that a sink can tell a long wait between two polls
     * from a dead source.
     */
    void repeatHeartbeat() {
        if (healthy) {
            lastHeartbeat.run();
        }
    }

    private void heartbeat(Instant asOf, Predicate<String> tables) {
        lastHeartbeat = () -> heartbeats.accept(asOf, tables);
        lastHeartbeat.run();
    }

    void committed(SourceName table, RowCounts counts) {
        Map.of("read", counts.read(), "rejected", counts.rejected())
                .forEach((fate, rows) -> registry.counter("landfall.rows." + fate, "table", table.toString())
                        .increment((double) rows));
    }

    @Override
    public void notice(String text) {
        LOG.info("{}", text);
    }

    @Override
    public void caughtUp(Instant asOf) {
        caughtUp = asOf;
        heartbeat(asOf, table -> true);
    }

    @Override
    public void polled(Set<SourceName> tables, Instant asOf, boolean all) {
        if (all) {
            caughtUp = asOf;
        }
        heartbeat(asOf, tables.stream().map(SourceName::toString).collect(Collectors.toSet())::contains);
    }

    @Override
    public void retained(long bytes) {
        retained.set(bytes);
        registry.gauge("landfall.retained.bytes", retained);
    }

    @Override
    public void problem(@Nullable String why) {
        healthy = why == null;
        if (why == null) {
            health.reportHealthy();
        } else {
            health.reportProblem(why);
        }
    }
}
