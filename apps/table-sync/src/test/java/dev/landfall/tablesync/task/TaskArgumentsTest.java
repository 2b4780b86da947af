package dev.landfall.tablesync.task;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.jobs.Launch;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskArgumentsTest {
    @Test
    void anUnknownSchemeIsAnsweredWithAllThatATaskReads() {
        Options options = Options.NONE.with(EndpointOptions.SOURCE.url(), List.of("htps://127.0.0.1/items"));

        assertThatThrownBy(() -> TaskArguments.check(List.of(new Launch.Step(options, null))))
                .hasMessageContainingAll("htps://", "postgresql", "https", "sftp")
                .hasMessageNotContaining("kafka");
    }
}
