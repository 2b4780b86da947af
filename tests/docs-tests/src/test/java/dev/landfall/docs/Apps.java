package dev.landfall.docs;

import dev.landfall.connector.option.Option;
import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The task and the stream apps, with the options that their builds put in the dashboard's forms. */
final class Apps {
    private static final Pattern DECLARED = Pattern.compile(
            "(?s)</parent>\\s*<artifactId>landfall-(.+?)(?:-app)?</artifactId>.*<app.options>(.+)#(.+)</app.options>");

    static final Map<String, List<Option<?>>> OPTIONS = find();

    private Apps() {}

    private static Map<String, List<Option<?>>> find() {
        Map<String, List<Option<?>>> apps = new LinkedHashMap<>();
        try (Stream<Path> modules = Files.list(Page.root())) {
            for (Path pom : Stream.concat(
                            Stream.of(Page.root().resolve("apps/table-sync/pom.xml")),
                            modules.sorted().map(module -> module.resolve("app/pom.xml")))
                    .filter(Files::exists)
                    .toList()) {
                MatchResult app = DECLARED.matcher(Files.readString(pom))
                        .results()
                        .findFirst()
                        .orElseThrow();
                List<?> options = (List<?>)
                        Class.forName(app.group(2)).getField(app.group(3)).get(null);
                apps.put(
                        app.group(1),
                        options.stream()
                                .<Option<?>>map(option -> (Option<?>) option)
                                .toList());
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Each app must be a dependency of tests/docs-tests", e);
        }
        return apps;
    }

    /** The names of those that take an option. */
    static List<String> taking(Option<?> option) {
        return OPTIONS.keySet().stream()
                .filter(app -> OPTIONS.get(app).contains(option))
                .toList();
    }
}
