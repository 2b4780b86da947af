package dev.landfall.connector.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowLimitTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0, 0, false",
        "0, 1, 9, true",
        "2, 2, 9, false",
        "0.1%, 1, 1000, false",
        ".1%, 1, 999, true",
        "100%, 9, 9, false"
    })
    void aLimitIsPassedOnlyByMoreThanItAllows(String limit, long rejected, long read, boolean passed) {
        assertThat(RowLimit.parse(limit).passedBy(rejected, read)).isEqualTo(passed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "0.5", "101%", "%", "1e3", "99999999999999999999"})
    void anythingButACountOrAPercentageIsRefused(String limit) {
        assertThatThrownBy(() -> RowLimit.parse(limit)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aShareCannotBeJudgedBeforeTheEnd() {
        assertThat(RowLimit.parse("1%").gatheredEnough(1_000_000)).isFalse();
        assertThat(RowLimit.parse("5").gatheredEnough(RowLimit.GATHERED + 4)).isFalse();
        assertThat(RowLimit.parse("5").gatheredEnough(RowLimit.GATHERED + 5)).isTrue();
    }
}
