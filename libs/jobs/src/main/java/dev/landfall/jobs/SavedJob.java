package dev.landfall.jobs;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.options.AlertOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.jobs.variable.OptionTemplate;
import dev.landfall.jobs.variable.Variables;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;

/** Writes a job as YAML. Its passwords become the names of environment variables. */
final class SavedJob {
    /** These options apply to a single run, and are not saved. */
    private static final List<Option<?>> PASSING =
            List.of(SyncOptions.DRY_RUN, SyncOptions.JSON, SyncOptions.ONCE, CursorOptions.START_FROM);

    private final Path file;
    private final Path folder;
    private final List<String> lines = new ArrayList<>();
    private final Set<String> used = new HashSet<>();
    private final Set<String> secret = new HashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    SavedJob(Path file) {
        this.file = file;
        this.folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
    }

    /** Writes the file, and returns what the user should be told about it. */
    List<String> write(YamlJob job) {
        add(job.common(), "");
        if (!job.tables().isEmpty()) {
            lines.add(YamlJob.TABLES + ":");
            job.tables().forEach((name, own) -> {
                lines.add("  " + scalar(name) + ":");
                add(own, "    ");
            });
        }
        if (job.zone() != null) {
            lines.add(SourceOptions.ZONE.name() + ": " + scalar(job.zone().getId()));
        }
        List<String> variables = job.variables().entrySet().stream()
                .filter(variable -> used.contains(variable.getKey())
                        && !secret.contains(variable.getKey())
                        && !variable.getKey().equals(Variables.BIZDATE)
                        && !Variables.isSecret(variable.getKey(), variable.getValue()))
                .map(variable -> "  " + variable.getKey() + ": " + scalar(variable.getValue()))
                .toList();
        if (!variables.isEmpty()) {
            lines.add(YamlJob.VARIABLES + ":");
            lines.addAll(variables);
        }
        try {
            Files.write(file, lines, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw LandfallException.usage(file + " exists. Remove it, or save the job under another name.");
        } catch (IOException e) {
            throw LandfallException.usage(
                    file + " cannot be written. Check that its folder exists, and that you may write there.");
        }
        return Stream.concat(Stream.of("Saved the job as " + file + ". Nothing was run."), notes.stream())
                .toList();
    }

    private void add(OptionTemplate written, String indent) {
        OptionTemplate draft = withoutSecrets(written);
        if (draft.has(SourceOptions.FALLBACK)) {
            notes.add("It has only the first of a connection's jdbcUrls.");
        }
        Stream.of(
                        List.<Option<?>>of(EndpointOptions.SOURCE.url(), EndpointOptions.TARGET.url()),
                        OptionCatalog.ALL,
                        draft.options())
                .flatMap(Collection::stream)
                .distinct()
                .filter(option ->
                        draft.has(option) && !PASSING.contains(option) && !option.equals(SourceOptions.FALLBACK))
                .forEach(option -> {
                    List<String> values = draft.values(option).stream()
                            .map(value -> text(option, value))
                            .toList();
                    lines.add(indent + option.name() + ":" + (values.size() == 1 ? " " + values.get(0) : ""));
                    if (values.size() > 1) {
                        values.forEach(value -> lines.add(indent + "  - " + value));
                    }
                });
    }

    private OptionTemplate withoutSecrets(OptionTemplate written) {
        OptionTemplate draft = written;
        for (EndpointOptions end : EndpointOptions.ENDS) {
            Set<String> passwords = new HashSet<>(written.texts(end.password()));
            for (Option<?> option :
                    end.equals(EndpointOptions.SOURCE) ? List.of(end.url(), SourceOptions.SHARD) : List.of(end.url())) {
                List<OptionTemplate.Value> bare = new ArrayList<>();
                for (OptionTemplate.Value url : written.values(option)) {
                    // A variable may stand for the scheme, and a job's relative path may have a colon.
                    boolean whole = !url.text().contains("${") && !OptionTemplate.isRelativePath(option, url.text());
                    Endpoint endpoint = whole || url.text().matches("(?is)(?:jdbc:|[\\w+]+://).*")
                            ? Endpoint.parse(end.role(), url.text())
                            : null;
                    if (endpoint != null && endpoint.password() != null && !endpoint.hasStraySecret()) {
                        passwords.add(endpoint.password());
                    } else if (endpoint != null && endpoint.hasSecret()) {
                        throw unsavable(option);
                    }
                    bare.add(new OptionTemplate.Value(
                            endpoint == null ? url.text() : endpoint.url(), url.folder(), url.wrong()));
                }
                draft = draft.withValues(option, bare);
            }
            draft = draft.with(end.password());
            if (passwords.size() > 1) {
                throw unsavable(SourceOptions.SHARD);
            } else if (!passwords.isEmpty() && !draft.has(end.passwordFile()) && !draft.has(end.passwordVariable())) {
                draft = refer(
                        draft,
                        end.passwordVariable(),
                        end.role().name() + "_PASSWORD",
                        "the " + end.role() + "'s password");
            }
        }
        return draft.has(AlertOptions.WEBHOOK)
                ? refer(draft.with(AlertOptions.WEBHOOK), AlertOptions.WEBHOOK_ENV, "WEBHOOK_URL", "the webhook's URL")
                : draft;
    }

    private OptionTemplate refer(OptionTemplate draft, Option<String> option, String variable, String what) {
        notes.add("It reads " + what + " from the environment variable " + variable + ".");
        return draft.with(option, variable);
    }

    private static LandfallException unsavable(Option<?> option) {
        return LandfallException.usage(
                option
                        + " holds a secret, which is never saved. Use a named connection, a variable, or an option that reads it from a file or the environment.");
    }

    private String text(Option<?> option, OptionTemplate.Value value) {
        String text = value.text();
        if (option.secretsIn(text).stream().anyMatch(part -> !part.matches("(\\w+ )?\\$\\{[\\w.]+}"))) {
            throw unsavable(option);
        }
        (option.secretsIn(text).isEmpty() ? used : secret).addAll(Variables.usedIn(text));
        if (!text.startsWith("${") && OptionTemplate.isRelativePath(option, text.replaceAll("\\$\\{[^}]*}", "0"))) {
            String moved = folder.relativize(
                            value.folder().toAbsolutePath().resolve(text).normalize())
                    .toString();
            text = (moved.startsWith("../") ? "" : "./") + moved + (text.endsWith("/") && !moved.isEmpty() ? "/" : "");
        }
        return scalar(text);
    }

    /** A string in JSON is one in YAML too. */
    private static String scalar(String text) {
        return text.matches("[\\w./][\\w./@:=?&-]*(?<!:)") && !text.equalsIgnoreCase("null")
                ? text
                : JsonNodeFactory.instance.stringNode(text).toString();
    }
}
