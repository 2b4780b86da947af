package dev.landfall.mqtt;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.mqtt.wire.Incoming;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A job's session with its broker, kept in step with the rows by committing the two together. */
final class Session {
    private static final String CHECKPOINT = "mqtt";

    private final Collector collector;
    private final ChangeSource.Listener listener;
    private final TopicRows rows;
    private final boolean begunHere;
    private SessionState state;

    /** A new client id is committed before the broker hears of it. */
    Session(MqttSettings settings, Collector collector, ChangeSource.Listener listener) {
        this.collector = collector;
        this.listener = listener;
        Optional<SessionState> stored = collector.checkpoint(CHECKPOINT).map(SessionState::parse);
        this.state = stored.orElseGet(SessionState::fresh);
        this.rows = new TopicRows(settings, state.rows(), collector);
        String id = requireNonNullElse(settings.clientId(), state.clientId());
        this.begunHere = stored.isEmpty() || !id.equals(state.clientId());
        if (begunHere) {
            commit(state.anew(id));
        }
    }

    /** Whether the job has only now taken its client id. */
    boolean isNew() {
        return begunHere;
    }

    SessionState state() {
        return state;
    }

    /** The broker has no session under the client id. */
    void beginAnew() {
        if (!state.filters().isEmpty() || !state.unreleased().isEmpty()) {
            listener.notice("The broker no longer has the session of " + state.clientId() + ". What was published"
                    + " meanwhile is lost, and retained messages land again. Turn on the broker's persistence.");
            commit(state.anew(state.clientId()));
        }
    }

    /**
     * Commits a batch. The id of a QoS 2 message is committed with its row, and stays until a commit that comes before
     * the broker may use it again. A message that is sent again under such an id has therefore landed.
     */
    void land(List<Incoming> batch, Subscriptions subscriptions) {
        Map<String, Integer> filters = new TreeMap<>(state.filters());
        BitSet unreleased = state.unreleasedIds();
        boolean any = false;
        for (Incoming packet : batch) {
            if (packet instanceof Incoming.Message message) {
                boolean landed = message.qos() == 2 && message.again() && unreleased.get(message.id());
                if (!landed && !subscriptions.isRepeat(message)) {
                    rows.add(message);
                    any = true;
                }
                if (message.qos() == 2) {
                    unreleased.set(message.id());
                }
            } else if (packet instanceof Incoming.Release release) {
                unreleased.clear(release.id());
            } else {
                subscriptions.apply(packet, filters);
            }
        }
        if (any || !filters.equals(state.filters()) || !unreleased.equals(state.unreleasedIds())) {
            commit(state.next(filters, unreleased, rows.flush()));
        }
    }

    private void commit(SessionState next) {
        collector.commit(CHECKPOINT, next.toJson());
        state = next;
    }
}
