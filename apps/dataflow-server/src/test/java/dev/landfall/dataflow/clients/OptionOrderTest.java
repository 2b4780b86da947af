package dev.landfall.dataflow.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataProperty;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataRepositoryJsonBuilder;

class OptionOrderTest {
    @Test
    void theEndsComeFirstAndThenTheBasicOptions() throws IOException {
        String form = """
                {"properties": [{"name": "case"}, {"name": "where"}, {"name": "target"}, {"name": "key"}, {"name": "auth"}],
                 "hints": [{"name": "where", "providers": [{"name": "landfall-basic"}]},
                           {"name": "key", "values": [], "providers": [{"name": "landfall-basic"}]},
                           {"name": "case", "values": [{"value": "lower"}]}]}""";

        assertThat(
                        ConfigurationMetadataRepositoryJsonBuilder.create(
                                        new ByteArrayInputStream(form.getBytes(UTF_8)))
                                .build()
                                .getAllProperties()
                                .values()
                                .stream()
                                .sorted(OptionOrder.ORDER)
                                .map(ConfigurationMetadataProperty::getId))
                .containsExactly("target", "key", "where", "auth", "case");
    }
}
