package dev.landfall.filetarget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SeparatedLinesTest {
    private static final TableSchema TABLE = new TableSchema(
            new TablePath("", "t"), List.of(Column.of("a", DataType.of(TypeKind.TEXT))), List.of(), null);

    @Test
    void noTextStartsAFormulaAndTheDocumentedRuleGivesItBack() {
        Lines lines = FileFormat.of("/t.csv", Options.of(List.of(), Map.of())).lines(TABLE);
        Random random = new Random(1);
        String alphabet = "'=+-@ \t\r\n\",;1.a(|!";
        for (int i = 0; i < 50_000; i++) {
            String text = random.ints(random.nextInt(5), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());
            StringBuilder line = new StringBuilder();
            lines.append(new String[] {text}, line);
            String field = line.substring(0, line.length() - 1);
            assertThat(field).matches("\"([^\"]|\"\")*\"|[^\",\r\n]+");
            String cell = field.startsWith("\"")
                    ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
                    : field;

            assertThat(cell).doesNotMatch("(?s) *([=\t\r]|[-+@].*[-=+@(|!\"';\t\r\n]).*");
            assertThat(cell.replaceFirst("^'(?=[' ]*[=+\\-@\t\r\n])", "")).isEqualTo(text);
        }
    }
}
