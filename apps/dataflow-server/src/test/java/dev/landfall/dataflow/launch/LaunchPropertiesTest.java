package dev.landfall.dataflow.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchPropertiesTest {
    @ParameterizedTest
    @ValueSource(strings = {",", "a in ('x,,y', ', ,')", "a=b,approved=ok", "select a, version from t where b=1", ""})
    void aValueKeepsItsCommas(String value) {
        for (String separator : new String[] {",", ", "}) {
            assertThat(LaunchProperties.split(
                            String.join(separator, "app.t.a=" + value, "version.t=1", "app.*.b=" + value)))
                    .isEqualTo(Map.of("app.t.a", value, "version.t", "1", "app.*.b", value));
        }
    }

    @Test
    void aPropertyWithNoPrefixOrWithTwoValuesIsRefused() {
        assertThatThrownBy(() -> LaunchProperties.split("where=a")).hasMessageContaining("starts with app.");
        assertThatThrownBy(() -> LaunchProperties.split("app.t.a=1,app.t.a=2")).hasMessageContaining("app.t.a-2");
    }
}
