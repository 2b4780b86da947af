package dev.landfall.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.manual.Page;
import dev.landfall.testkit.manual.ShellText;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A command as the manual shows it, on its way to being run against a test's own servers and files. */
public record Shown(List<String> words) {
    /** The arguments of a command that runs Landfall; nothing for another. */
    public static Optional<Shown> of(List<String> command) {
        return Optional.of(command)
                .filter(words -> words.get(0).matches("(\\S*/)?landfall"))
                .map(words -> new Shown(words.subList(1, words.size())));
    }

    public static List<Shown> inBlocks(Page page) {
        return page.commands().stream().flatMap(command -> of(command).stream()).toList();
    }

    public static List<Shown> inProse(Page page) {
        return page.spans().stream()
                .flatMap(span -> ShellText.commands(span).stream())
                .flatMap(command -> of(command).stream())
                .toList();
    }

    /** The first on a page that has this text. It takes its passwords from its URLs, since a test cannot set a variable. */
    public static Shown on(String file, String text) {
        Page page = Page.of(Path.of(file));
        return Stream.concat(inBlocks(page).stream(), inProse(page).stream())
                .filter(shown -> shown.toString().contains(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError(page + " no longer shows a command with " + text))
                .without("--(source-|target-)?password-(env|file)");
    }

    /** With a replacement for each word that matches. The name that a source is given stays. */
    public Shown with(String regex, Object replacement) {
        return new Shown(IntStream.range(0, words.size())
                .mapToObj(at -> words.get(at).matches(regex)
                                && !(at > 0 && words.get(at - 1).equals("--name"))
                        ? replacement.toString()
                        : words.get(at))
                .toList());
    }

    /** Without the options that match, each of which has a value. */
    public Shown without(String regex) {
        return new Shown(IntStream.range(0, words.size())
                .filter(at -> !words.get(at).matches(regex)
                        && !(at > 0 && words.get(at - 1).matches(regex)))
                .mapToObj(words::get)
                .toList());
    }

    public Shown and(String... more) {
        return new Shown(Stream.concat(words.stream(), Stream.of(more)).toList());
    }

    public Outcome run() {
        assertThat(words)
                .as("the URLs, which must be of this test's servers")
                .filteredOn(word -> word.contains("://"))
                .allMatch(url -> url.matches("[^/]+//([^/]*@)?(127\\.0\\.0\\.1|localhost):\\d+(/.*)?"));
        return Outcome.of(words.toArray(String[]::new));
    }

    /** Runs a command that never ends until a table has a row, doing something now and then to bring that about. */
    public void runUntilRowsLand(TestDatabase target, String table, Runnable feeding) {
        FutureTask<Outcome> command = new FutureTask<>(this::run);
        Thread thread = new Thread(command, "shown");
        thread.start();
        try {
            while (!(target.value("select to_regclass('" + table + "') is not null")
                            .equals("t")
                    && target.count(table) > 0)) {
                assertThat(command.isDone() ? command.get() : null)
                        .as("an early end")
                        .isNull();
                feeding.run();
                Thread.sleep(100);
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        } finally {
            thread.interrupt();
            Await.until("it has ended", command::isDone);
        }
    }

    @Override
    public String toString() {
        return "landfall " + String.join(" ", words);
    }
}
