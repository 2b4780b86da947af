package dev.landfall.soak;

import dev.landfall.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The fault campaign, which {@code scripts/soak} starts. */
@Command(
        name = "scripts/soak",
        sortOptions = false,
        description = "Injects faults into Landfall, and compares source and target. See docs/reliability.md.")
public final class Campaign implements Callable<Integer> {
    /** Each runner, each kind of fault, each database at either end, and a folder with its ledger in each. */
    private static final Map<String, String> SHORT = Map.of(
            "task-replace-postgres-mariadb",
            "kill|lost|cut:source|full",
            "follow-capture-mariadb-postgres",
            "freeze|restart:source|crash:target|lost",
            "stream-append-postgres-postgres",
            "lost|cut:kafka",
            "task-append-postgres-postgres-folder",
            "kill|lost|crash:target",
            "follow-capture-mariadb-mariadb-folder",
            "kill|lost");

    @Option(
            names = "--seed",
            description = "Chooses the rows, the faults' order and their moments. Default: a new one.")
    private long seed = new Random().nextInt(1_000_000);

    @Option(
            names = "--only",
            paramLabel = "REGEX",
            description = "The scenarios, such as follow-capture or 'task.*mariadb'.")
    private Pattern only = Pattern.compile("");

    @Option(names = "--kinds", paramLabel = "REGEX", description = "The faults, such as freeze or :kafka.")
    private Pattern kinds = Pattern.compile("");

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "Faults in each scenario. Default: each that fits it, once.")
    private @Nullable Integer faults;

    @Option(names = "--parallel", paramLabel = "N", description = "Scenarios at once. Default: ${DEFAULT-VALUE}.")
    private int parallel = 3;

    @Option(names = "--short", description = "A few faults for each runner, as in CI.")
    private boolean brief;

    @Option(names = "--keep-logs", description = "Keeps the logs of a campaign that passes, too.")
    private boolean keepLogs;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    @SuppressWarnings("UnusedVariable") // picocli reads it
    private boolean help;

    private Campaign() {}

    public static void main(String[] arguments) {

        System.exit(new CommandLine(new Campaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        List<Round> rounds = Scenario.all().stream()
                .filter(scenario ->
                        only.matcher(scenario.name()).find() && (!brief || SHORT.containsKey(scenario.name())))
                .map(scenario -> Round.deal(
                        scenario,
                        brief ? Pattern.compile(SHORT.getOrDefault(scenario.name(), "")) : kinds,
                        faults == null ? OptionalInt.empty() : OptionalInt.of(faults),
                        seed))
                .filter(round -> !round.faults().isEmpty())
                .toList();
        if (rounds.isEmpty()) {
            System.err.println("No scenario has such a fault. The scenarios are:");
            Scenario.all().forEach(scenario -> System.err.println("  " + scenario.name()));
            return 2;
        }
        // Under root the servers run as another user, who has to reach their folders.
        Path logs = Files.createTempDirectory("landfall-soak");
        Files.setPosixFilePermissions(logs, PosixFilePermissions.fromString("rwx--x--x"));
        System.out.printf("Seed %s. Logs: %s%n", seed, logs);

        long start = System.nanoTime();
        CampaignTotals tally = new CampaignTotals();
        ExecutorService players = Executors.newFixedThreadPool(parallel);
        List<Callable<Round>> plays = rounds.stream()
                .<Callable<Round>>map(round -> () -> {
                    round.play(logs, tally);
                    return round;
                })
                .toList();
        for (Future<Round> play : players.invokeAll(plays)) {
            play.get();
        }

        System.out.println();
        tally.lines().forEach(System.out::println);
        if (!tally.passed()) {
            System.out.printf("FAILED with --seed %s. The logs are in %s%n", seed, logs);
            return 1;
        }
        System.out.printf(Locale.ROOT, "Passed in %.0f s.%n", Clock.secondsSince(start));
        if (!keepLogs) {
            Programs.run("rm", new byte[0], List.of("-r", logs.toString()));
        }
        return 0;
    }
}
