package dev.landfall.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.manual.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#\\s]*)(?:#([^)\\s]*))?\\)");

    private static Stream<String> broken(Page page) {
        return LINK.matcher(page.prose().replaceAll("`[^`]*`", ""))
                .results()
                .filter(link -> {
                    Path file =
                            link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
                    return Files.notExists(file)
                            || (link.group(2) != null && !anchors(Page.of(file)).contains(link.group(2)));
                })
                .map(link -> page + ": " + link.group().substring(1));
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Page page) {
        return page.prose()
                .lines()
                .filter(line -> line.matches("#+ .*"))
                .map(heading -> heading.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void everyRelativeLinkAndAnchorResolves() {
        Stream<Page> others =
                Stream.of("CHANGELOG.md", "benchmarks/README.md").map(Path::of).map(Page::of);

        assertThat(Stream.concat(Page.all().stream(), others).flatMap(LinksTest::broken))
                .isEmpty();
    }

    @Test
    void aLinkToNoFileOrNoHeadingIsFound() {
        Page page = new Page(
                Page.root().resolve("docs/sync.md"),
                "[a](none.md), [b](#none), [c](../README.md#limits), [d](https://example.com)");

        assertThat(broken(page)).containsExactly("docs/sync.md: (none.md)", "docs/sync.md: (#none)");
    }

    @Test
    void theReadmeLeadsToEveryPage() {
        List<Page> pages = Page.all();

        assertThat(pages.stream().skip(1).map(Page::toString))
                .allMatch(page -> pages.get(0).text().contains("(" + page + ")"));
    }
}
