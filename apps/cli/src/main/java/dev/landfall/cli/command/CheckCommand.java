package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.jobs.JobCheck;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall check}. */
public final class CheckCommand implements Command {
    private static final Option<String> FOLDER = Option.text("folder", "FOLDER", "A folder of jobs, or one job file.");

    @Override
    public String name() {
        return "check";
    }

    @Override
    public String description() {
        return "Say which job files would run, and what differs from DataX. Connects to nothing.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(FOLDER, JobOptions.VARIABLE, SyncOptions.JSON);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(FOLDER);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        Path folder = Path.of(options.get(FOLDER)
                .orElseThrow(() -> LandfallException.usage("Name a FOLDER of jobs, or one job file.")));
        List<JobCheck> checks = JobCheck.of(JobSyncs.SERVICE, folder, options.all(JobOptions.VARIABLE));
        if (checks.isEmpty()) {
            throw LandfallException.usage(
                    "There is no job in " + folder + ". A job's name ends in .yaml, .yml, .json or .job.");
        }
        Map<String, Long> counts =
                checks.stream().collect(Collectors.groupingBy(JobCheck::status, Collectors.counting()));
        if (options.isOn(SyncOptions.JSON)) {
            ObjectNode json = JsonNodeFactory.instance
                    .objectNode()
                    .put("status", counts.containsKey("refused") ? "refused" : "done");
            ArrayNode jobs = json.putArray("jobs");
            for (JobCheck check : checks) {
                ObjectNode job = jobs.addObject()
                        .put("file", check.file().toString())
                        .put("status", check.status())
                        .put("error", check.refusal());
                check.variables().forEach(job.putArray("variables")::add);
                check.differences().forEach(job.putArray("differences")::add);
            }
            terminal.print(json);
        } else {
            for (JobCheck check : checks) {
                terminal.print("%-8s %s".formatted(check.status(), check.file()));
                Stream.of(
                                Stream.ofNullable(check.refusal()),
                                check.differences().stream(),
                                check.variables().isEmpty()
                                        ? Stream.<String>empty()
                                        : Stream.of("It needs -p for: " + String.join(", ", check.variables()) + "."))
                        .flatMap(lines -> lines)
                        .forEach(line -> terminal.print("         " + line));
            }
            terminal.print("%s: %s as they are, %s with differences, %s refused."
                    .formatted(
                            Plurals.counted(checks.size(), "job"),
                            counts.getOrDefault("runs", 0L),
                            counts.getOrDefault("differs", 0L),
                            counts.getOrDefault("refused", 0L)));
        }
        return counts.containsKey("refused") ? FOUND_SOMETHING : 0;
    }
}
