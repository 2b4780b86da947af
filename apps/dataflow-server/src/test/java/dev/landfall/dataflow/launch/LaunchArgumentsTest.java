package dev.landfall.dataflow.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.dataflow.access.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchArgumentsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--where=\"id<= 5000 - 100\"",
                "--where='id <= 5000 - 100'",
                "--where=id <= 5000 - 100",
                "--where=\"a=1 and  b=2 --c\"",
                "--where=\"Order Id\" > 5",
                "--where=\"a\" = \"b\"",
                "--where=\"name = \\\"Ann Lee\\\"\"",
                "--where='name = ''Ann Lee'' or b=1'",
                "--where=\"a = 1\nand b = 'é'\"",
                "--null-text=it's",
                "--quote=\"",
                "--quote='\"'",
                "--escape=\"\\\"",
                "--delimiter=\" \"",
                "--null-text=",
                "--dry-run"
            })
    void anArgumentStaysWholeInEveryPosition(String argument) {
        for (int position = 0; position <= 3; position++) {
            List<String> arguments = new ArrayList<>(List.of("--name=w4", "--json", "--pre-sql=\"select 1, 2\""));
            arguments.add(position, argument);
            assertThat(LaunchArguments.split(String.join(" ", arguments))).isEqualTo(arguments);
        }
    }

    @Test
    void randomQuotedValuesStayWholeOrAreRefused() {
        Random random = new Random(16);
        List<String> words = List.of(" ", "  ", "a", "b=1", "--c", "--d=2", "'", "\"", "\\", ",", "=", "é", "\n");
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            List<String> arguments = new ArrayList<>();
            for (int count = random.nextInt(4); count >= 0; count--) {
                String quote = random.nextBoolean() ? "'" : "\"";
                StringBuilder value = new StringBuilder();
                random.ints(random.nextInt(6), 0, words.size()).forEach(word -> value.append(words.get(word)));
                arguments.add((random.nextBoolean() ? "--x=" : "x=")
                        + quote
                        + value.toString().replace(quote, quote + quote)
                        + quote);
            }
            String text = String.join(" ", arguments);
            try {
                assertThat(LaunchArguments.split(text)).as(text).isEqualTo(arguments);
            } catch (Refusal e) {
                refused++;
            }
        }
        assertThat(refused).as("even of such texts, most are clear").isLessThan(600);
    }

    @Test
    void theDashboardsRowsKeepTheirOrderAndTheirOwnQuotes() {
        assertThat(LaunchArguments.split("app.t.10=--quote=\" app.t.2=where=a > 1 app.t.3= b=\" --c"))
                .containsExactly("app.t.2=where=a > 1", "app.t.3=b=\"", "--c", "app.t.10=--quote=\"");
        assertThat(LaunchArguments.split(" ")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--where=\"id > 5",
                "--where=\"id > 5 --name=\"a b\"",
                "--where=id > 5 and name=x",
                "--where= name=x",
                "--where=note='a --json b'",
                "--where \"id > 5\"",
                "--name=a \"--where=id > 5\"",
                "orders",
                "name=a source-password=hunter2"
            })
    void aTextThatIsUnclearOrHasAPasswordIsRefused(String text) {
        assertThatThrownBy(() -> LaunchArguments.split(text))
                .isInstanceOf(Refusal.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anArgumentThatCannotBeRecordedIsRefused() {
        assertThatThrownBy(() -> LaunchArguments.split("--where=" + "x".repeat(2500)))
                .hasMessageContaining("2500 characters");
    }
}
