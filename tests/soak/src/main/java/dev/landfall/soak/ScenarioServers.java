package dev.landfall.soak;

import static java.util.Objects.requireNonNull;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A scenario's servers, each behind a wire, and its small disks. */
final class ScenarioServers implements AutoCloseable {
    /** A database server, and the way that Landfall reaches it. */
    record End(TestServer server, TestDatabase database, FaultProxy wire, String scheme) {
        String url() {
            return "%s://%s@%s:%s/%s".formatted(scheme, database.user(), database.host(), wire.port(), database.name());
        }
    }

    record Kafka(TestBroker broker, FaultProxy wire) {}

    private final Deque<Runnable> teardown = new ArrayDeque<>();
    private final Map<Fault.Place, End> ends = new EnumMap<>(Fault.Place.class);
    private final Map<Fault.Place, Disk> disks = new EnumMap<>(Fault.Place.class);
    private final Path folder;
    private @Nullable Kafka kafka;

    ScenarioServers(Path folder) {
        this.folder = folder;
    }

    void build(Scenario scenario, Random random) throws IOException {
        addDisk(Fault.Place.TEMPORARY_SPACE, 64);
        addEnd(Fault.Place.TARGET, scenario.target(), addDisk(Fault.Place.TARGET, 400), random);
        if (scenario.source() != null) {
            addEnd(Fault.Place.SOURCE, scenario.source(), addDisk(Fault.Place.SOURCE, 600), random);
        }
        if (scenario.runner() == Scenario.Runner.STREAM) {
            FaultProxy wire = addWire();
            Path home = Files.createDirectories(folder.resolve("kafka"));
            Files.writeString(
                    home.resolve("more.properties"), "advertised.listeners=PLAINTEXT://127.0.0.1:" + wire.port());
            TestBroker broker = new TestBroker(home);
            teardown.push(broker::close);
            wire.leadTo(broker.port());
            kafka = new Kafka(broker, wire);
        }
    }

    private Disk addDisk(Fault.Place place, int megabytes) throws IOException {
        Disk disk = new Disk(folder.resolve(place.name().toLowerCase(Locale.ROOT)), megabytes);
        teardown.push(disk::close);
        disks.put(place, disk);
        return disk;
    }

    private FaultProxy addWire() throws IOException {
        FaultProxy wire = new FaultProxy();
        teardown.push(wire::close);
        return wire;
    }

    private void addEnd(Fault.Place place, DatabaseProduct brand, Disk disk, Random random) throws IOException {
        TestServer server = brand.start(disk.folder().resolve("data"), place == Fault.Place.SOURCE);
        teardown.push(() -> {
            try (server) {
                Files.writeString(Path.of(disk.folder() + ".log"), server.log());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        FaultProxy wire = addWire();
        wire.leadTo(server.port());
        String scheme = brand == DatabaseProduct.POSTGRES ? "postgresql" : random.nextBoolean() ? "mysql" : "mariadb";
        ends.put(place, new End(server, server.newDatabase(place.name()), wire, scheme));
    }

    End end(Fault.Place place) {
        return requireNonNull(ends.get(place));
    }

    Disk disk(Fault.Place place) {
        return requireNonNull(disks.get(place));
    }

    Kafka kafka() {
        return requireNonNull(kafka);
    }

    FaultProxy wire(Fault.Place place) {
        return place == Fault.Place.KAFKA ? kafka().wire() : end(place).wire();
    }

    Path drops() {
        return folder.resolve("drops");
    }

    /** Where the files of a scenario land, if they land in a folder. */
    Path exports() {
        return folder.resolve("exports");
    }

    void rewindTraps() {
        ends.values().forEach(end -> end.wire().rewind());
    }

    @Override
    public void close() {
        Runnable step = teardown.poll();
        if (step != null) {
            try {
                step.run();
            } finally {
                // One that fails must not leave the other servers running.
                close();
            }
        }
    }
}
