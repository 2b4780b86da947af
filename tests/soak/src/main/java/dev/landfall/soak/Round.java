package dev.landfall.soak;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** Plays one scenario's faults, in an order that depends only on the seed and the scenario. */
record Round(Scenario scenario, List<Fault> faults, long seed) {
    private static final int TRIES = 12;

    /** Deals from shuffled decks of the faults that fit, so that none comes again before all have come. */
    static Round deal(Scenario scenario, Pattern wanted, OptionalInt count, long campaignSeed) {
        Random random = new Random(
                new SplittableRandom(campaignSeed * 31 + scenario.name().hashCode()).nextLong());
        List<Fault> deck = new ArrayList<>(scenario.faults());
        deck.removeIf(fault -> !wanted.matcher(fault.name()).find());
        int size = deck.isEmpty() ? 0 : count.orElse(deck.size());
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < size) {
            Collections.shuffle(deck, random);
            faults.addAll(deck);
        }
        return new Round(scenario, List.copyOf(faults.subList(0, size)), random.nextLong());
    }

    void play(Path logs, CampaignTotals tally) throws IOException {
        long start = System.nanoTime();
        Journal journal = new Journal(logs.resolve(scenario.name()));
        Random random = new Random(seed);
        try (ScenarioServers site = new ScenarioServers(journal.folder())) {
            site.build(scenario, random);
            try (ScenarioDriver flow = new ScenarioDriver(scenario, site, journal, new Random(random.nextLong()))) {
                flow.start();
                Injector injector = new Injector(scenario, site, flow, journal);
                for (Fault fault : faults) {
                    strike(fault, injector, flow, new Random(random.nextLong()), tally);
                    // Otherwise the next fault comes at once, and may meet what the last left behind.
                    if (random.nextInt(scenario.runner() == Scenario.Runner.TASK ? 6 : 2) == 0) {
                        flow.settle();
                    }
                }
                flow.finish();
                tally.checked(flow);
            }
        } catch (IOException | RuntimeException | AssertionError e) {
            journal.found(e.toString());
        }
        tally.found(scenario, journal.findings());
        System.out.printf(
                Locale.ROOT,
                "%-36s %4.0f s  %s%n",
                scenario.name(),
                Clock.secondsSince(start),
                journal.findings().isEmpty() ? "passed" : "FAILED");
    }

    private void strike(Fault fault, Injector injector, ScenarioDriver flow, Random random, CampaignTotals tally)
            throws IOException {
        if (fault.kind() == Fault.Kind.FULL_DISK && !Disk.CAN_FILL) {
            tally.withheld();
            return;
        }
        for (int tries = 0; tries < TRIES; tries++) {
            if (injector.inject(fault, random)) {
                long undone = System.nanoTime();
                flow.awaitProgress();
                tally.hit(scenario, fault, Clock.secondsSince(undone));
                return;
            }
            tally.missed();
        }
        throw new IllegalStateException(fault.name() + " met no work under way in " + TRIES + " tries");
    }
}
