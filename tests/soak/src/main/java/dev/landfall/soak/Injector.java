package dev.landfall.soak;

import dev.landfall.soak.Fault.Kind;
import dev.landfall.soak.Fault.Place;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;

/** Waits for a seeded moment in the middle of Landfall's work, injects a fault there, and undoes it. */
final class Injector {
    private static final int ALREADY_RUNNING = 4;
    private static final int FULL_SECONDS = 12;
    private static final Pattern NO_ROOM = Pattern.compile("No space left|Disk is full|error 28");

    private final Scenario scenario;
    private final ScenarioServers site;
    private final ScenarioDriver flow;
    private final Journal journal;

    Injector(Scenario scenario, ScenarioServers site, ScenarioDriver flow, Journal journal) {
        this.scenario = scenario;
        this.site = site;
        this.flow = flow;
        this.journal = journal;
    }

    /** Tells whether the fault hit work that was under way. */
    boolean inject(Fault fault, Random random) throws IOException {
        Place place = fault.place();
        Place tapped = switch (place) {
            case SOURCE, TARGET, KAFKA -> place;
            case SINK -> Place.TARGET;
            case LANDFALL, TEMPORARY_SPACE -> scenario.runner() == Scenario.Runner.STREAM ? Place.KAFKA : Place.TARGET;
        };
        FaultProxy wire = site.wire(tapped);
        wire.set(trap(fault, tapped, random));
        flow.await("Landfall moves rows", wire::isHolding);
        if (!flow.hasWorkLeft()) {
            wire.release();
            return false;
        }

        journal.struck(fault);
        switch (fault.kind()) {
            case KILL -> {
                flow.process(place).kill();
                wire.release();
                flow.restart(place);
            }
            case FREEZE -> freeze(place, wire, random);
            case CUT, LOST_COMMIT_REPLY -> cut(wire, random);
            case RESTART, CRASH -> bounce(fault, wire);
            case FULL_DISK -> {
                return fill(place, wire);
            }
        }
        return true;
    }

    private PacketTrigger trap(Fault fault, Place tapped, Random random) {
        Kind kind = fault.kind();
        boolean task = scenario.runner() == Scenario.Runner.TASK;
        // A moment past a task's end costs a further run, so the range goes by the size of its loads.
        int reach = !task
                ? 5
                : switch (scenario.job()) {
                    case APPEND -> 1;
                    case REPLACE -> 3;
                    default -> 2;
                };
        if (scenario.folder() && tapped == Place.TARGET) {
            // The files are published between two transactions of the ledger, within about so many of its requests.
            return kind == Kind.LOST_COMMIT_REPLY
                    ? new PacketTrigger(PacketTrigger.COMMIT_NEARS, PacketTrigger.COMMIT_REPLY, random.nextInt(3))
                    : new PacketTrigger(PacketTrigger.COMMIT_NEARS, PacketTrigger.REQUEST, random.nextInt(40));
        } else if (fault.place() == Place.TEMPORARY_SPACE && task) {
            // Once its rows move, a task may have read its last workbook.
            return new PacketTrigger(FaultProxy::takesRunLock, PacketTrigger.REQUEST, 0);
        } else if (kind == Kind.LOST_COMMIT_REPLY) {
            return new PacketTrigger(PacketTrigger.ROWS, PacketTrigger.COMMIT_REPLY, random.nextInt(reach + 1));
        } else if (tapped == Place.SOURCE) {
            return new PacketTrigger(PacketTrigger.ROWS, PacketTrigger.ROWS, random.nextInt(reach));
        } else if (tapped == Place.KAFKA) {
            return new PacketTrigger(
                    PacketTrigger.ROWS.and(PacketTrigger.REQUEST), PacketTrigger.REQUEST, random.nextInt(8));
        }
        // A task's planning is hit too. Frozen there, it would hold no table yet for a successor to take.
        boolean planning = task && kind != Kind.FREEZE && random.nextInt(3) == 0;
        return new PacketTrigger(
                planning ? FaultProxy::takesRunLock : PacketTrigger.ROWS,
                PacketTrigger.REQUEST,
                random.nextInt(planning ? 40 : 20 * reach));
    }

    private void cut(FaultProxy wire, Random random) {
        int way = random.nextInt(3);
        journal.note(List.of("one connection is cut", "the server learns of the cut late", "all connections are cut")
                .get(way));
        wire.cutHeld(way == 1 ? 1500 : 0);
        if (way == 2) {
            wire.cutAll();
        }
        wire.release();
    }

    private void freeze(Place role, FaultProxy wire, Random random) throws IOException {
        Child frozen = flow.process(role);
        frozen.signal("STOP");
        // A command's lock lives until the target gives up on its connection. Its others may outlive that one.
        if (scenario.runner() != Scenario.Runner.STREAM) {
            if (random.nextBoolean()) {
                wire.cutAll();
            } else {
                wire.cutRunLocks();
            }
        }
        wire.release();
        flow.restart(role);
        flow.awaitNewerRows();
        journal.note("waking " + frozen.log().getFileName());
        frozen.signal("CONT");
        if (role == Place.SINK) {
            // Sinks share their partitions, so the woken one joins in again.
            Clock.sleep(2500);
            flow.awaitProgress();
            if (frozen.hasEnded()) {
                journal.found("the woken " + frozen.ending());
            }
            frozen.signal("TERM");
        }
        flow.await("the woken " + frozen.log().getFileName() + " has ended", frozen::hasEnded);
        int code = frozen.process().exitValue();
        // A task may have been frozen during its last commit.
        if (code != ALREADY_RUNNING
                && (code != 0 || (role != Place.SINK && scenario.runner() != Scenario.Runner.TASK))) {
            journal.found("the woken " + frozen.ending());
        }
    }

    private void bounce(Fault fault, FaultProxy wire) {
        // A clean shutdown may wait for its clients, so they are let go on once it has begun.
        CompletableFuture<Void> released = CompletableFuture.runAsync(
                wire::release, CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));
        boolean clean = fault.kind() == Kind.RESTART;
        if (fault.place() == Place.KAFKA) {
            TestBroker broker = site.kafka().broker();
            (clean ? (Runnable) broker::stop : (Runnable) broker::kill).run();
            broker.restart();
        } else {
            TestServer server = site.end(fault.place()).server();
            (clean ? (Runnable) server::stop : (Runnable) server::crash).run();
            server.start();
        }
        released.join();
    }

    /** It counts only once a write has been refused for want of room. */
    private boolean fill(Place place, FaultProxy wire) throws IOException {
        Disk disk = site.disk(place);
        TestServer target = site.end(Place.TARGET).server();
        Child landfall = flow.process(Place.LANDFALL);
        LongSupplier refusals = place == Place.TARGET
                ? () -> wire.refusals()
                        + NO_ROOM.matcher(target.log()).results().count()
                : () -> NO_ROOM.matcher(landfall.output()).results().count();
        long before = refusals.getAsLong();
        disk.fill();
        wire.release();

        // A task tells of its own full disk only as it ends.
        int seconds =
                place != Place.TARGET && scenario.runner() == Scenario.Runner.TASK ? 10 * FULL_SECONDS : FULL_SECONDS;
        long start = System.nanoTime();
        while (refusals.getAsLong() == before && !landfall.hasEnded() && Clock.secondsSince(start) < seconds) {
            Clock.sleep(100);
            disk.fill();
        }
        Clock.sleep(500);
        boolean felt = refusals.getAsLong() > before;
        disk.free();
        if (place == Place.TARGET) {
            revive(target);
        } else if (felt && scenario.runner() == Scenario.Runner.TASK) {
            flow.excuseFailure(landfall);
        }
        return felt;
    }

    /** Either server may shut itself down when it cannot write its log. */
    private void revive(TestServer target) {
        try {
            target.start();
            site.end(Place.TARGET).database().execute("select 1");
        } catch (IllegalStateException down) {
            journal.note("the target went down with its disk");
            Clock.sleep(1000);
            target.start();
        }
    }
}
