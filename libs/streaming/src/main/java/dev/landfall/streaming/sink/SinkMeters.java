package dev.landfall.streaming.sink;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.sink.SinkListener;
import dev.landfall.engine.sink.StreamSink;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A sink's metrics and log. */
final class SinkMeters implements SinkListener {
    private static final Logger LOG = LoggerFactory.getLogger(StreamSink.class);

    private final MeterRegistry registry;
    private final AtomicLong lag = new AtomicLong();

    SinkMeters(MeterRegistry registry) {
        this.registry = registry;
        Gauge.builder("landfall.lag.messages", lag::get).register(registry);
    }

    void watch(StreamSink sink) {
        Gauge.builder("landfall.parked.messages", sink::parked).register(registry);
    }

    void lag(long messages) {
        lag.set(messages);
    }

    void ignored() {
        registry.counter("landfall.ignored.messages").increment();
    }

    @Override
    public void committed(TablePath target, RowCounts counts) {
        Map.of(
                        "read",
                        counts.read(),
                        "written",
                        counts.written(),
                        "rejected",
                        counts.rejected(),
                        "filtered",
                        counts.filtered())
                .forEach((fate, rows) -> registry.counter("landfall.rows." + fate, "table", target.toString())
                        .increment((double) rows));
    }

    @Override
    public void notice(String text) {
        LOG.info("{}", text);
    }
}
