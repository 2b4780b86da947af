package dev.landfall.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.jobs.datax.DataxJob;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a job file would run, as far as that shows without connecting.
 *
 * @param refusal why it would not
 * @param variables those that it needs from {@code -p}
 * @param differences what it does differently from DataX
 */
public record JobCheck(Path file, @Nullable String refusal, List<String> variables, List<String> differences) {

    /** Checks a file, or all job files in a folder and below it. */
    public static List<JobCheck> of(JobService service, Path path, List<String> variables) {
        try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.equals(path) || isJob(file))
                    .sorted()
                    .map(file -> check(service, file, variables))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw LandfallException.usage(path + (Files.exists(path) ? " cannot be read." : " does not exist."));
        }
    }

    /** Tells a job from the models, data and other programs' settings that a folder of jobs often has too. */
    private static boolean isJob(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        Pattern mark = Pattern.compile(
                name.matches(".*\\.ya?ml") ? "^(source|target|tables):" : "[\"'](job|reader)[\"']\\s*:",
                Pattern.MULTILINE);
        if (!name.matches(".*\\.(ya?ml|json|job)")) {
            return false;
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            return mark.matcher(new String(bytes.readNBytes(DataxJob.MOST_BYTES), UTF_8))
                    .find();
        } catch (IOException e) {
            return true;
        }
    }

    private static JobCheck check(JobService service, Path file, List<String> given) {
        Set<String> unset = new TreeSet<>();
        try {
            Launch launch = new Launch(
                    Map.of(JobOptions.JOB.name(), List.of(file.toString()), JobOptions.VARIABLE.name(), given),
                    ZonedDateTime.now(ZoneId.systemDefault()));
            for (Options sync : launch.suppose(unset::add)) {
                Options bare = withoutLogins(sync);
                // A change source reads its certificates and keys as it is validated, and this machine need not have
                // them.
                if (SyncKind.of(bare) != SyncKind.CHANGE_SOURCE) {
                    service.validate(List.of(new Launch.Step(bare, null)));
                }
            }
            return new JobCheck(file, null, List.copyOf(unset), launch.remarks(true));
        } catch (LandfallException e) {
            return new JobCheck(file, e.getMessage(), List.copyOf(unset), List.of());
        }
    }

    /** The machine that checks a job need not have its passwords or its connections. A connection that it lacks counts as a database. */
    private static Options withoutLogins(Options sync) {
        Options bare = sync;
        for (EndpointOptions end : EndpointOptions.ENDS) {
            bare = bare.with(end.passwordFile(), List.of()).with(end.passwordVariable(), List.of());
            if (sync.get(end.url())
                    .filter(name -> name.equals("1")
                            || (Connections.isName(name)
                                    && !Connections.local().names().contains(name)))
                    .isPresent()) {
                bare = bare.with(end.url(), List.of("jdbc:unknown:"));
            }
        }
        return bare;
    }

    public String status() {
        return refusal != null ? "refused" : differences.isEmpty() ? "runs" : "differs";
    }
}
