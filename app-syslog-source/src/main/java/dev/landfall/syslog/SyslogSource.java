package dev.landfall.syslog;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.util.IntervalTimer;
import dev.landfall.messages.MessageBuffer;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.parse.LogEntry;
import dev.landfall.syslog.spool.Spool;
import dev.landfall.syslog.spool.Spooler;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Commits what the senders send. No sender repeats a message, so each goes to a spool on disk first, and the socket
 * outlasts a lost collector.
 */
final class SyslogSource implements ChangeSource {
    private static final String CHECKPOINT = "syslog";
    private static final Duration IDLE = Duration.ofMillis(100);

    /** @param batch tells whether a commit took, when its answer was lost or the process died */
    record Checkpoint(String batch, @Nullable String rows) {}

    private final SyslogSettings settings;
    private final ZoneId zone;
    private final Charset charset;
    private final IntervalTimer news = new IntervalTimer(Duration.ofSeconds(10));
    private @Nullable Spool spool;
    private volatile @Nullable Spooler spooler;
    private volatile boolean finishing;
    private Consumer<String> notices = text -> {};

    SyslogSource(SyslogSettings settings) {
        this.settings = settings;
        this.zone = settings.zone();
        this.charset = settings.charset();
    }

    @Override
    public boolean finish() {
        finishing = true;
        Optional.ofNullable(spooler).ifPresent(Spooler::finish);
        return true;
    }

    @Override
    public long messagesAtRisk() {
        return Optional.ofNullable(spooler).map(Spooler::unspooled).orElse(0L);
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        notices = listener::notice;
        Spool waiting = spool == null ? settings.spool() : spool;
        spool = waiting;
        Checkpoint last = collector
                .checkpoint(CHECKPOINT)
                .map(json -> JsonMapper.shared().readValue(json, Checkpoint.class))
                .orElse(new Checkpoint("", null));
        waiting.forget(last.batch());
        LogRows rows = LogRows.of(settings, last.rows(), collector);
        Spooler listening = spooler;
        if (listening == null) {
            // A table that refuses this job does so before any message is taken in.
            rows.announce();
            commit(last.batch(), rows, collector);
            MessageBuffer<Frame> backlog = new MessageBuffer<>();
            listening = new Spooler(settings.listen(backlog), backlog, waiting, settings.spoolBytes());
            spooler = listening;
            listener.notice("Listening on " + settings.url() + ".");
        }
        listener.problem(null);
        while (!(listening.hasEnded() && waiting.isEmpty())) {
            if (finishing) {
                listening.finish();
            }
            step(waiting, rows, collector, listener);
            if (news.isDue()) {
                for (String text : listening.news()) {
                    listener.notice(text);
                    news.done();
                }
            }
        }
        if (!finishing) {
            throw LandfallException.failed("The socket at " + settings.url() + " has failed. Start again.");
        }
    }

    private void step(Spool waiting, LogRows rows, Collector collector, Listener listener) throws InterruptedException {
        Spool.Batch batch = waiting.oldest(IDLE).orElse(null);
        if (batch != null) {
            for (Frame frame : batch.frames()) {
                rows.add(frame, LogEntry.parse(frame.bytes(), charset, frame.receivedAt(), zone));
            }
            commit(batch.mark(), rows, collector);
            waiting.forget(batch.mark());
            listener.caughtUp(batch.frames().get(batch.frames().size() - 1).receivedAt());
        } else if (messagesAtRisk() == 0) {
            listener.caughtUp(Instant.now());
        }
    }

    private static void commit(String batch, LogRows rows, Collector collector) {
        collector.commit(CHECKPOINT, JsonMapper.shared().writeValueAsString(new Checkpoint(batch, rows.flush())));
    }

    @Override
    public void close() {
        try (Spool waiting = spool) {
            Spooler listening = spooler;
            if (listening != null) {
                listening.close();
                listening.news().forEach(notices);
            }
            if (waiting != null && !waiting.isEmpty()) {
                notices.accept("Kept %s in %s, for the next start on %s."
                        .formatted(Plurals.counted(waiting.count(), "message"), waiting.folder(), settings.url()));
            }
        }
    }
}
