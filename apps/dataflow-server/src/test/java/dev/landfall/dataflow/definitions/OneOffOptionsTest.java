package dev.landfall.dataflow.definitions;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OneOffOptionsTest {
    @ParameterizedTest
    @ValueSource(strings = {"--take-over", "table-sync --takeOver=true", "app.table-sync.start-from=5"})
    void anOptionForOneLaunchCannotBeKept(String text) {
        assertThatThrownBy(() -> OneOffOptions.refuseIn("a schedule", text)).hasMessageContaining("for one launch");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--take-over=false", "table-sync --table=takeover", "--cursor=start_from"})
    void otherTextCan(String text) {
        assertThatCode(() -> OneOffOptions.refuseIn("a schedule", text)).doesNotThrowAnyException();
    }
}
