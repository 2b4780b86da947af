package dev.landfall.mqtt;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Retry;
import dev.landfall.messages.MessageBuffer;
import dev.landfall.messages.Reconnection;
import dev.landfall.mqtt.wire.Incoming;
import dev.landfall.mqtt.wire.Login;
import dev.landfall.mqtt.wire.MqttConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commits what a broker sends, and only then acknowledges it, in order. The connection and the batch in hand outlast a
 * lost collector, so an outage of the target repeats nothing.
 */
final class MqttSource implements ChangeSource {

    private static final Duration IDLE = Duration.ofMillis(500);

    /** A broker whose window is full sends nothing more, so waiting any longer would only slow it. */
    private static final Duration SHORT_LULL = Duration.ofMillis(1);

    /** A batch this large shows that the window is wide, and then fewer commits are worth some waiting. */
    private static final int LARGE_BATCH = 200;

    private static final Duration LONG_LULL = Duration.ofMillis(15);

    private static final Retry RETRY = Retry.linear(Duration.ofSeconds(1), Duration.ofSeconds(8));

    private final MqttSettings settings;
    private final Reconnection reconnection = new Reconnection(RETRY);
    private final Drops drops = new Drops();
    private boolean adopting;
    private boolean hasTried;
    private @Nullable Link link;
    private List<Incoming> inHand = List.of();
    private long commitsBefore;
    private Duration lull = SHORT_LULL;

    private record Link(MqttConnection connection, MessageBuffer<Incoming> backlog, Subscriptions subscriptions) {}

    MqttSource(MqttSettings settings) {
        this.settings = settings;
    }

    @Override
    public boolean finish() {
        reconnection.finish();
        return true;
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        Session session = new Session(settings, collector, listener);
        adopting |= session.isNew();
        while (link != null || !reconnection.isFinishing()) {
            if (link == null) {
                connect(session, listener);
            } else {
                step(link, session, listener);
            }
            drops.tell(listener, link == null);
        }
    }

    private void connect(Session session, Listener listener) throws InterruptedException {
        if (hasTried && !reconnection.pause()) {
            return;
        }
        hasTried = true;
        Login login = settings.login(session.state().clientId());
        MqttConnection connection;
        try {
            connection = settings.broker().connect(login, settings.payloadLimit());
        } catch (LandfallException e) {
            reconnection.failed(e, listener);
            return;
        }
        reconnection.begin();
        listener.notice("Connected to %s as %s, by MQTT %s.".formatted(settings.broker(), login, connection.version()));
        connection
                .imposedExpiry()
                .filter(seconds -> seconds < login.expirySeconds())
                .ifPresent(seconds -> listener.notice(
                        "The broker keeps messages for only " + seconds + " s while Landfall is away."));
        try {
            if (!connection.resumed()) {
                session.beginAnew();
            }
            link = new Link(
                    connection,
                    connection.listen(drops::add),
                    new Subscriptions(
                            connection,
                            settings.filters(),
                            settings.qos(),
                            session.state().filters(),
                            adopting));
        } finally {
            if (link == null) {
                connection.close();
            }
        }
        listener.problem(null);
    }

    private void step(Link current, Session session, Listener listener) throws InterruptedException {
        boolean last = reconnection.isFinishing();
        if (last) {
            current.connection().stopListening();
        }
        if (inHand.isEmpty()) {
            inHand = current.backlog().take(last ? Duration.ZERO : IDLE, lull);
            lull = inHand.size() < LARGE_BATCH ? SHORT_LULL : LONG_LULL;
            commitsBefore = session.state().commits();
        }
        if (inHand.isEmpty()) {
            if (last) {
                current.connection().leave();
                current.connection().awaitEnd();
                close();
            } else {
                current.subscriptions().idle();
                listener.caughtUp(Instant.now());
            }
            return;
        }
        // A commit whose answer was lost may have taken.
        if (session.state().commits() == commitsBefore) {
            session.land(inHand, current.subscriptions());
        }
        List<Incoming> landed = inHand;
        inHand = List.of();
        answer(current, landed, listener);
    }

    private void answer(Link current, List<Incoming> landed, Listener listener) {
        current.connection().say(out -> {
            for (Incoming packet : landed) {
                if (packet instanceof Incoming.Message message && message.qos() > 0) {
                    out.acknowledge(message);
                } else if (packet instanceof Incoming.Release release) {
                    out.complete(release);
                }
            }
        });
        for (Incoming packet : landed) {
            if (packet instanceof Incoming.Granted granted) {
                current.subscriptions().conclude(granted, listener);
                reconnection.succeeded();
                adopting = false;
            } else if (packet instanceof Incoming.Ended ended) {
                close();
                lose(ended, listener);
            }
        }
        if (landed.get(landed.size() - 1) instanceof Incoming.Message newest) {
            listener.caughtUp(newest.receivedAt());
        }
    }

    /** Two clients that took the session from each other in turn would each get a part of the messages. */
    private void lose(Incoming.Ended ended, Listener listener) {
        String what = "Lost the broker %s: %s.".formatted(settings.broker(), ended.why());
        if (ended.ousted()) {
            throw new LandfallException(
                    LandfallException.Kind.ALREADY_RUNNING,
                    what + " Stop that one, or give it another " + MqttOptions.CLIENT_ID + ".",
                    null);
        }
        listener.problem(
                settings.clientId() == null
                        ? what
                        : what + " If this repeats, another client has this " + MqttOptions.CLIENT_ID
                                + " and takes a part of the messages.");
    }

    @Override
    public void close() {
        if (link != null) {
            link.connection().close();
            link = null;
            inHand = List.of();
        }
    }
}
