package dev.landfall.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.manual.Page;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statements of docs/security.md. */
public final class DocumentedGrants {
    private DocumentedGrants() {}

    /** The statements under a heading, with a test's own names in place of the page's. */
    public static Stream<String> under(String header, Map<String, String> names) {
        Matcher block = Pattern.compile("(?s)\n" + Pattern.quote(header) + "\n[^#]*?```sql\n(.*?)```")
                .matcher(Page.of(Path.of("docs/security.md")).text());
        assertThat(block.find()).as(header).isTrue();
        Pattern name = Pattern.compile(String.join("|", names.keySet()));
        return block.group(1)
                .lines()
                .map(statement -> name.matcher(statement)
                        .replaceAll(found -> Matcher.quoteReplacement(names.get(found.group()))));
    }
}
