package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.command.SyncCommand;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Shown;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.source.Sources;
import dev.landfall.formats.model.ModelFile;
import dev.landfall.jobs.Launch;
import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;
import tools.jackson.databind.json.JsonMapper;

/** Reads what every page shows as the command line does, and connects to nothing. */
class ManualCommandsTest {
    private static final CommandLine LINE = CommandTree.of(Landfall.COMMANDS);

    @TempDir
    static Path folder;

    private static <T> Stream<DynamicTest> each(Function<Page, List<T>> shown, ThrowingConsumer<T> check) {
        return Page.all().stream()
                .flatMap(page ->
                        shown.apply(page).stream().map(one -> dynamicTest(page + ": " + one, () -> check.accept(one))));
    }

    @TestFactory
    Stream<DynamicTest> everyCommandInABlockHasOptionsThatMakeSenseTogether() {
        return each(Shown::inBlocks, ManualCommandsTest::check);
    }

    @TestFactory
    Stream<DynamicTest> everyCommandInTheProseHasWordsThatExist() {
        return each(Shown::inProse, shown -> {
            try {
                parse(new Shown(
                        shown.words().stream().filter(word -> !word.equals("…")).toList()));
            } catch (CommandLine.MissingParameterException named) {
                // A sentence may name an option without a value.
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> everyLineOfOptionsAloneHasValuesThatASyncTakes() {
        return each(
                page -> page.commands().stream()
                        .filter(words -> words.get(0).matches("--\\w.*"))
                        .toList(),
                words -> {
                    ParseResult parsed = parse(new Shown(List.of("sync")).and(words.toArray(String[]::new)));
                    MappingOptions.formats(Options.of(Launch.OPTIONS, CommandTree.given(parsed, new SyncCommand())));
                });
    }

    @TestFactory
    Stream<DynamicTest> everyModelAndJobIsRead() {
        return each(
                page -> page.blocks().stream()
                        .filter(block -> block.language().matches("yaml|json"))
                        .toList(),
                block -> {
                    Path file = Files.writeString(
                            Files.createTempFile(folder, "shown", "." + block.language()), block.text());
                    if (block.language().equals("json")
                            ? JsonMapper.shared().readTree(block.text()).has("job")
                            : has(block, "source|target|tables")) {
                        Outcome.of("check", file.toString()).exits(0);
                    } else if (has(block, "columns")) {
                        ModelFile.read(file);
                    }
                });
    }

    private static boolean has(Page.Block yaml, String keys) {
        return yaml.text().lines().anyMatch(line -> line.matches("(" + keys + "):.*"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "landfall snyc shop",
                "landfall rejects",
                "landfall sync shop warehouse --tabel t",
                "landfall status --max-age soon",
                "landfall sync shop warehouse \\\n --look-back 1m",
                "landfall sync shop warehouse --qos 1",
                "landfall sync shop out/ --pre-sql vacuum",
                "landfall sync mqtt://broker warehouse --topic t --where 'a = 1'",
                "cat x | ./landfall sync a.csv --transform 'msak(phone)' > log"
            })
    void aWrongCommandIsFound(String text) {
        List<Shown> shown = Shown.inBlocks(new Page(folder, "```sh\n" + text + "\n```\n"));

        assertThat(shown).hasSize(1);
        assertThatThrownBy(() -> check(shown.get(0)))
                .isInstanceOfAny(LandfallException.class, CommandLine.ParameterException.class);
    }

    private static ParseResult parse(Shown shown) {
        ParseResult parsed = LINE.parseArgs(shown.words().toArray(String[]::new));
        while (parsed.hasSubcommand()) {
            parsed = parsed.subcommand();
        }
        return parsed;
    }

    private static void check(Shown shown) throws IOException {
        ParseResult parsed = parse(shown.with("\\$SOURCE", "shop").with("\\$TARGET", "warehouse"));
        Command command = CommandTree.commandOf(parsed.commandSpec(), Landfall.COMMANDS);
        if (parsed.isUsageHelpRequested() || parsed.isVersionHelpRequested()) {
            return;
        } else if (command == null) {
            throw LandfallException.usage("It names no command.");
        }
        Map<String, List<String>> given = CommandTree.given(parsed, command);
        if (!command.name().matches("sync|run")) {
            Options.of(command.options(), given);
            return;
        }
        standIn(given);
        try {
            for (Launch.Step step : new Launch(given, ZonedDateTime.now(ZoneOffset.UTC)).steps()) {
                if (ChangeSourceJob.of(step.options()).isEmpty()) {
                    Sources.settle(step.options());
                }
            }
        } catch (LandfallException e) {
            if (command.options().stream().noneMatch(option -> lacksFile(e, option, given))) {
                throw e;
            }
        }
    }

    /** Puts something that is there for the reader's own connections, secrets and job file. */
    private static void standIn(Map<String, List<String>> given) throws IOException {
        Path job =
                Files.writeString(folder.resolve("job.yaml"), "source: mysql://u@db/shop\nwhere: day = '${bizdate}'\n");
        given.computeIfPresent("job", (name, typed) -> List.of(job.toString()));
        given.computeIfPresent(
                "transform",
                (name, steps) -> steps.stream()
                        .map(step -> step.replaceAll("env:\\w+", "env:PATH"))
                        .toList());
        for (String end : List.of("source", "target")) {
            given.computeIfPresent(end + "-password-env", (name, typed) -> List.of("PATH"));
            given.computeIfPresent(end + "-password-file", (name, typed) -> List.of(job.toString()));
            given.computeIfPresent(
                    end, (name, typed) -> Connections.isName(typed.get(0)) ? List.of(urlOf(typed.get(0))) : typed);
        }
    }

    /** A name is a database's, unless a page adds it as something else. */
    private static String urlOf(String name) {
        return Page.all().stream()
                .flatMap(page -> Shown.inBlocks(page).stream().map(Shown::words))
                .filter(words -> words.size() > 3 && words.subList(0, 3).equals(List.of("connection", "add", name)))
                .map(words -> words.get(3))
                .findFirst()
                .orElse("postgresql://u@db/" + name);
    }

    /** Models and certificates are the reader's own, and checking ends where one is read. */
    private static boolean lacksFile(LandfallException failure, Option<?> option, Map<String, List<String>> given) {
        return option.label().equals("FILE")
                && given.containsKey(option.name())
                && failure.getMessage().matches(".*(does not exist|cannot be read|annot read).*");
    }
}
