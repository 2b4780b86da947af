package dev.landfall.formats.table;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.landfall.formats.read.CsvParser;
import dev.landfall.formats.record.Cells;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvParserTest {
    private static final List<String> PIECES = List.of("a", "é", " ", "\t", ",", ",", "\"", "\"x,\ny\"", "\n", "\r\n");
    private static final String MALFORMED = "malformed";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cellsHoldTheLinesAndFieldsThatTheLibraryItselfWouldGive(boolean trims) throws IOException {
        Random random = new Random(7);
        for (int i = 0; i < 2000; i++) {
            String text = random.ints(random.nextInt(12), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            assertThat(parsed(text, trims)).as(text).isEqualTo(expected(text, trims));
        }
    }

    private static List<String> parsed(String text, boolean trims) throws IOException {
        List<String> seen = new ArrayList<>();
        CsvParser.Rows rows = new CsvParser(",", '"').trimAroundQuotes(trims).parse(new StringReader(text));
        try {
            for (Cells row = rows.next(); row != null; row = rows.next()) {
                seen.add(row.line() + ":"
                        + IntStream.range(0, row.width()).mapToObj(row::text).collect(Collectors.joining("|")));
            }
        } catch (CsvParser.Malformed e) {
            seen.add(MALFORMED);
        }
        return seen;
    }

    private static List<String> expected(String text, boolean trims) {
        List<String> seen = new ArrayList<>();
        try {
            CsvReader.builder()
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .allowUnclosedQuote(false)
                    .trimWhitespacesAroundQuotes(trims)
                    .ofCsvRecord(new StringReader(text))
                    .forEach(row -> seen.add(row.getStartingLineNumber() + ":" + String.join("|", row.getFields())));
        } catch (CsvParseException e) {
            seen.add(MALFORMED);
        }
        return seen;
    }
}
