package dev.landfall.docs;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.landfall.engine.app.AppArguments;
import dev.landfall.testkit.manual.Page;
import dev.landfall.testkit.manual.ShellText;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cloud.dataflow.core.dsl.ArgumentNode;
import org.springframework.cloud.dataflow.core.dsl.StreamParser;
import org.springframework.cloud.dataflow.core.dsl.TaskAppNode;
import org.springframework.cloud.dataflow.core.dsl.TaskParser;

/** Reads the definitions that are shown or shipped with Data Flow's parser, and their options as the apps do. */
class DefinitionsTest {
    private static final Pattern JAR = Pattern.compile("landfall-(.+)-app-.*\\.jar");

    @TestFactory
    Stream<DynamicTest> everyDefinitionNamesAppsAndOptionsThatExist() throws IOException {
        List<String> texts = new ArrayList<>();
        Page.all().forEach(page -> Stream.of("", "sh").map(page::blocks).forEach(texts::addAll));
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(Page.root().resolve("dataflow-definitions"), "*.scdf")) {
            for (Path file : files) {
                texts.add(Files.readString(file));
            }
        }
        return texts.stream()
                .flatMap(text -> text.replace("\\\n", " ").lines())
                .flatMap(line -> reading(line).map(read -> dynamicTest(line, read::run)).stream());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc-reader --source=shop | ods-model-sync --cursor=id",
                "mqtt-source --topic='a | jdbc-writer",
                "stream create --name a --definition \"jdbc-reader | ods-sync\"",
                "task create a --definition \"table-sync --channels=many\"",
                "task launch a --arguments \"--tabel=t\"",
                "java -jar landfall-jdbc-writer-app-1-app.jar --target-password=x"
            })
    void aWrongOneIsFound(String line) {
        Runnable read = reading(line).orElseThrow();

        assertThatThrownBy(read::run).isInstanceOf(RuntimeException.class);
    }

    /** Nothing for a line that has no definition. */
    private static Optional<Runnable> reading(String line) {
        List<String> words = ShellText.commands(line).stream().findFirst().orElse(List.of(""));
        Matcher jar = JAR.matcher(after("-jar", words).orElse(""));
        if (Apps.OPTIONS.containsKey(words.get(0)) && line.contains("|")) {
            return Optional.of(() -> readStream(line));
        } else if (jar.matches()) {
            return Optional.of(() -> read(jar.group(1), words.subList(words.indexOf("-jar") + 2, words.size())));
        } else if (words.get(0).equals("stream")) {
            return after("--definition", words).map(definition -> () -> readStream(definition));
        } else if (!words.get(0).equals("task")) {
            return Optional.empty();
        }
        return after("--definition", words)
                .<Runnable>map(definition -> () -> readTask(definition))
                .or(() -> after("--arguments", words)
                        .map(arguments -> () ->
                                read("table-sync", ShellText.commands(arguments).get(0))));
    }

    private static Optional<String> after(String option, List<String> words) {
        return words.stream().dropWhile(word -> !word.equals(option)).skip(1).findFirst();
    }

    private static void readStream(String definition) {
        new StreamParser("shown", definition)
                .parse()
                .getAppNodes()
                .forEach(app -> read(app.getName(), app.getArguments()));
    }

    private static void readTask(String definition) {
        TaskAppNode app =
                new TaskParser("shown", definition, true, true).parse().getTaskApp();
        read(app.getName(), app.getArguments());
    }

    private static void read(String app, ArgumentNode @Nullable [] options) {
        read(
                app,
                Stream.ofNullable(options)
                        .flatMap(Stream::of)
                        .map(option -> "--" + option.getName() + "=" + option.getValue())
                        .toList());
    }

    private static void read(String app, List<String> arguments) {
        new AppArguments(arguments, Map.of()).options(requireNonNull(Apps.OPTIONS.get(app), "There is no app " + app));
    }
}
