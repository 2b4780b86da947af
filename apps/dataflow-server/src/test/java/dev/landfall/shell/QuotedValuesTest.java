package dev.landfall.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QuotedValuesTest {
    @Test
    void onlyWhatTheShellWouldChangeInsideQuotesIsEscaped() {
        assertThat(QuotedValues.protect("task launch  a /* b */ --arguments \"--c=\\\"d  e\\\" --f=/*/g\\*/\\\\\""))
                .isEqualTo(
                        "task launch  a /* b */ --arguments \"--c=\\\"d\\u0020 e\\\" --f=/\\u002a/g\\\\\\u002a/\\\\\"");
    }

    @Test
    void aSchedulesLastFlagGetsAValueIfNoArgumentHasOne() {
        String create = "task schedule create --definitionName a --arguments ";

        assertThat(QuotedValues.protect(create + "'--json --dry-run' --name b"))
                .isEqualTo(create + "'--json --dry-run=true' --name b");
        assertThat(QuotedValues.protect(create + "\"--json --table=a\"")).isEqualTo(create + "\"--json --table=a\"");
    }
}
