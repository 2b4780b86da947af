package dev.landfall.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OptionReferenceTest {
    @Test
    void thePageIsWhatTheDeclarationsSay() throws IOException {
        Path page = Page.root().resolve("docs/options.md");
        if (System.getenv("REWRITE") != null) {
            Files.writeString(page, OptionReference.text());
        }

        assertThat(page)
                .as("Rewrite it with: " + OptionReference.REWRITE)
                .usingCharset(UTF_8)
                .hasContent(OptionReference.text());
    }

    @Test
    void anOptionHasItsDefaultAndItsApps() {
        assertThat(OptionReference.text())
                .containsPattern("\\| `--max-connections N` \\| .* \\| 1000 \\| syslog-source \\|")
                .containsPattern("(?s)### status\n.*\\| `--max-age TIME` \\|");
    }
}
