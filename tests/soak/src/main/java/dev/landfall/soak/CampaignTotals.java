package dev.landfall.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the scenarios have done and found. Thread-safe. */
final class CampaignTotals {
    private record Hit(Scenario.Runner runner, Fault fault, double recoverySeconds) {}

    private final List<Hit> hits = new ArrayList<>();
    private final List<String> findings = new ArrayList<>();
    private int missed;
    private int withheld;
    private long comparisons;
    private long reads;

    synchronized void hit(Scenario scenario, Fault fault, double recoverySeconds) {
        hits.add(new Hit(scenario.runner(), fault, recoverySeconds));
    }

    synchronized void missed() {
        missed++;
    }

    synchronized void withheld() {
        withheld++;
    }

    synchronized void checked(ScenarioDriver flow) {
        comparisons += flow.comparisons();
        reads += flow.reads();
    }

    synchronized void found(Scenario scenario, List<String> texts) {
        texts.forEach(text -> findings.add(scenario.name() + ". " + text));
    }

    synchronized boolean passed() {
        return findings.isEmpty() && !hits.isEmpty();
    }

    synchronized List<String> lines() {
        List<String> lines = new ArrayList<>(List.of(line("FAULT", List.of("TASK", "FOLLOW", "STREAM", "ALL"))));
        Fault.ALL.forEach(fault -> lines.add(row(
                fault.name(),
                some -> some.stream().filter(hit -> hit.fault().equals(fault)).count())));
        lines.add(row("all", some -> (long) some.size()));
        lines.add(row(
                "slowest recovery, s",
                some -> Math.round(
                        some.stream().mapToDouble(Hit::recoverySeconds).max().orElse(0))));
        lines.add("");
        lines.add("%s comparisons of all rows, and %s reads of a table meanwhile.".formatted(comparisons, reads));
        lines.add(missed + " tries met no work under way, and are not counted.");
        if (withheld > 0) {
            lines.add(withheld
                    + " full disks were NOT INJECTED, and are not counted: this machine allows no mount namespace.");
        }
        lines.addAll(findings);
        return lines;
    }

    private String row(String name, Function<List<Hit>, Long> figure) {
        return line(
                name,
                Stream.concat(
                                Stream.of(Scenario.Runner.values())
                                        .map(runner -> hits.stream()
                                                .filter(hit -> hit.runner() == runner)
                                                .toList()),
                                Stream.of(hits))
                        .map(figure)
                        .toList());
    }

    private static String line(String name, List<?> cells) {
        return "%-28s".formatted(name) + cells.stream().map("%8s"::formatted).collect(Collectors.joining());
    }
}
