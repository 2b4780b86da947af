package dev.landfall.formats.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CsvTest {

    private static final String CLEAN = "id,name,amount,day\n1,Zoë,1234.50,2026-03-24\n2,\"B, o\",3.25,2026-04-05\n";

    static Stream<String> asPeopleSaveIt() {
        return Stream.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.strip(),
                CLEAN.replace("\n2", "\n\n   \n,,,\n2") + ",,,\n\n",
                "Orders for March\n\n" + CLEAN,
                "Orders for March,,,\n,,,\n" + CLEAN,
                "Exported by,Finance\nOn,2026-04-06\n\n" + CLEAN,
                "Who,,What,\n" + CLEAN,
                "Orders, paid, March, all shops\n" + CLEAN,
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("id,name,amount,day", "ID ,Name ,AMOUNT ,Day "),
                CLEAN.replace("\n2", "\nid,name,amount,day\n2"),
                CLEAN.replace("\n2", "\n\uFEFF\"id\",name,amount,day\n2"),
                "id, name, amount, day\n1, Zoë, \"1,234.50\", 2026-03-24\n2,\"B, o\", 3.25, 2026-04-05\n",
                "day,amount,name,id\n2026-03-24,1234.50,Zoë,1\n2026-04-05,3.25,\"B, o\",2\n",
                "id, name, amount, day\n1, Zoë, 1234.50, 2026-03-24\n2, \"B, o\", 3.25, 2026-04-05\n",
                "\"id\",\"name\",\"amount\",\"day\"\n\"1\",\"Zoë\",\"1234.50\",\"2026-03-24\"\n\"2\",\"B, o\",\"3.25\",\"2026-04-05\"\n",
                "id\tname\tamount\tday\n1\tZoë\t1,234.50\t3/24/2026\n2\tB, o\t3.25\t4/5/2026\n",
                "id|name|amount|day\n1|Zoë|1.23450e3|24 Mar 2026\n2|B, o|3.25|April 5, 2026\n",
                "id;name;amount;day\n1;Zoë;1.234,50;24.03.2026\n2;B, o;3,25;05.04.2026\n",
                "sep=;\nid;name;amount;day\n1;Zoë;1\u00a0234,50;24/03/2026\n2;B, o;3,25;05/04/2026\n",
                CLEAN.replace("2026-03-24", "2026年3月24日").replace("2026-04-05", "2026/4/5"));
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveIt")
    void aFileAsPeopleSaveItGivesTheCleanTable(String text) {
        Reading.Table table = new Reading().csv(text);

        assertThat(table.rejects()).isEmpty();
        assertThat(table.byColumn())
                .isEqualTo(Map.of(
                        "id int64", List.of("1", "2"),
                        "name text", List.of("Zoë", "B, o"),
                        "amount decimal", List.of("1234.50", "3.25"),
                        "day date", List.of("2026-03-24", "2026-04-05")));
    }

    @Test
    void quotesHashesSpacesAndBackslashesAreData() {
        Reading.Table table = new Reading().csv("k,v\n1,\"p\nq, \"\"r\"\"\"\n#2, s \n3,\n4,\"\"\n5,C:\\tmp\\\n");

        assertThat(table.column(0)).containsExactly("1", "#2", "3", "4", "5");
        assertThat(table.column(1)).containsExactly("p\nq, \"r\"", " s ", null, "", "C:\\tmp\\");
    }

    @Test
    void anyTextSurvivesBeingWrittenAsCsv() {
        Random random = new Random(5);
        for (int round = 0; round < 300; round++) {
            String separator = List.of(",", ";", "\t", "|").get(round % 4);
            List<List<String>> rows = Stream.generate(() -> Stream.generate(() -> "x"
                                    + random.ints(random.nextInt(6), 0, 12)
                                            .mapToObj(i -> ",;\t|\"\n\r é中\\'".substring(i, i + 1))
                                            .collect(joining()))
                            .limit(3)
                            .toList())
                    .limit(1 + random.nextInt(5))
                    .toList();
            String text = String.join(separator, "a", "b", "c") + "\n"
                    + rows.stream()
                            .map(row -> row.stream()
                                    .map(value -> value.matches("(?s).*[" + separator + "\"\r\n].*")
                                            ? '"' + value.replace("\"", "\"\"") + '"'
                                            : value)
                                    .collect(joining(separator)))
                            .collect(joining("\n"));

            assertThat(new Reading().csv(text).rows()).as(text).isEqualTo(rows);
        }
    }

    @Test
    void aSingleColumnKeepsItsSeparators() {
        assertThat(new Reading().csv("note\nplain\na;b\nmore\nlast\n").column(0))
                .containsExactly("plain", "a;b", "more", "last");
    }

    @Test
    void aRowOfAnotherLengthIsARejectThatKeepsItsText() {
        Reading.Table table = new Reading().csv("a,b\n1,x\n2\n3,y,\"z\"\n4,w\n5,v\n");

        assertThat(table.column(0)).containsExactly("1", "4", "5");
        assertThat(table.rejects()).extracting(Reject::position).containsExactly(2L, 3L);
        assertThat(table.rejects().get(1).reason()).isEqualTo("in, line 4: The row has 3 fields, and the header 2.");
        assertThat(table.rejects().get(1).row()).contains("\"_record\":\"3,y,\\\"z\\\"\"");
    }

    @Test
    void namesThatRepeatOrAreMissingGetColumnsOfTheirOwn() {
        assertThat(new Reading().csv(",id,ID,id\n0,1,2,3\n").byColumn())
                .isEqualTo(
                        Map.of("column_1 int64", List.of("0"), "id int64", List.of("2"), "id_2 int64", List.of("3")));
        assertThat(new Reading().csv("a,id,ID\nx,1,2\n").columns()).containsExactly("a text", "id int64", "ID int64");
    }

    @Test
    void yearsCanBeAHeader() {
        assertThat(new Reading().csv("land,2024,2025\nNO,5,6\n").columns())
                .containsExactly("land text", "2024 int64", "2025 int64");
    }

    static Stream<Arguments> doubts() {
        return Stream.of(
                Arguments.of("id,day\n1,03/04/2026\n", "the column day has a date on line 2", "--date-order"),
                Arguments.of("id;n\n1;1.234\n", "the column n has a number on line 2", "--decimal-mark"),
                Arguments.of("id,n\n1,\"1,234\"\n", "the column n has a number on line 2", "--decimal-mark"),
                Arguments.of(
                        "By,Finance\n\nname,n\nAnn,1\n", "line 1 and line 3 both look like its header", "--header-row"),
                Arguments.of("tags\na|b\nc|d\ne|f\n", "the name of a single column", "--separator ,"),
                Arguments.of("tags,kg\n\"1,2\",1.234\n", "the column kg has a number on line 2", "--decimal-mark"),
                Arguments.of(
                        "name,city\nBo,NY,x,y\nAl,LA,z,w\nCy,SF,q,r\n",
                        "line 1 and line 2 both look like its header",
                        "--header-row"),
                Arguments.of("1,Ann,2.5\n2,Bo,3.5\n", "line 1: it looks like data", "--columns"),
                Arguments.of(CLEAN + "Total,,1237.75,\n", "line 4: it looks like a total", "--footer-rows 1"),
                Arguments.of(CLEAN + ",,\"1,237.75\",\n", "line 4: it looks like a total", "--footer-rows 1"),
                Arguments.of(
                        "a;b;n\nx;y;1.000,5\nx;z;-2\n;;998,50\n", "line 4: it looks like a total", "--footer-rows 1"),
                Arguments.of("a,b,c,n\nx,y,z,1\n,,Итого:,1\n", "line 3: it looks like a total", "--footer-rows 1"),
                Arguments.of(
                        CLEAN + "Total,,1237.75,\n\nPrinted on Monday,,,\n",
                        "line 4: it looks like a total",
                        "--footer-rows 2"),
                Arguments.of("<!DOCTYPE html>\n<html>Sign in</html>\n", "it is a web page", "--format xml"),
                Arguments.of("PK\3\4abc", "it is a workbook or a zip archive", ".xlsx"),
                Arguments.of(
                        CLEAN.replace("day\n", "day\n,,EUR,\n"),
                        "line 2: it looks like a second header",
                        "--data-row 3"),
                Arguments.of("a,b\n1,\"open\n2,x\n", "a quote that is never closed", "--quote none"));
    }

    @ParameterizedTest
    @MethodSource("doubts")
    void whatIsAmbiguousIsRefusedWithItsRemedy(String text, String cause, String remedy) {
        assertThatThrownBy(() -> new Reading().csv(text))
                .isInstanceOf(LandfallException.class)
                .hasMessageContainingAll("in", cause, remedy);
    }

    @Test
    void theRemediesWork() {
        assertThat(new Reading()
                        .with(it -> it.dateOrder = ReadSettings.DateOrder.MDY)
                        .csv("day\n03/04/2026\n")
                        .column(0))
                .containsExactly("2026-03-04");
        assertThat(new Reading()
                        .with(it -> it.decimalMark = ',')
                        .csv("id;n\n1;1.234\n")
                        .column(1))
                .containsExactly("1234");
        assertThat(new Reading()
                        .with(it -> it.rows = new ReadSettings.Rows(null, null, null, List.of("a", "b")))
                        .csv("1,x\n")
                        .byColumn())
                .isEqualTo(Map.of("a int64", List.of("1"), "b text", List.of("x")));
        assertThat(new Reading()
                        .with(it -> it.rows = new ReadSettings.Rows(1, 3, 1, List.of()))
                        .csv("a,b\n,EUR\n1,2\nTotal,2\n")
                        .rows())
                .containsExactly(List.of("1", "2"));
    }

    @Test
    void otherColumnsAndEarlierFilesSettleADoubt() {
        assertThat(new Reading().csv("a;b\n1.234;0,5\n").column(0)).containsExactly("1234");

        Reading daily = new Reading();
        daily.csv("day\n31/03/2026\n");
        assertThat(daily.csv("day\n01/04/2026\n").column(0)).containsExactly("2026-04-01");
    }

    @Test
    void wrongBytesAreRefusedAndTheNamedEncodingIsRead() {
        List<Input> gbk = List.of(Reading.input(Format.CSV, "名称,n\n温度,1\n".getBytes(Charset.forName("GBK"))));

        assertThatThrownBy(() -> new Reading().read(gbk)).hasMessageContainingAll("not text in UTF-8", "--encoding");
        assertThat(new Reading()
                        .with(it -> it.encoding = Charset.forName("GBK"))
                        .read(gbk)
                        .byColumn())
                .containsEntry("名称 text", List.of("温度"));
    }

    @Test
    void anIndexWithNoNameIsAColumn() {
        assertThat(new Reading().csv(",v\n0,a\n1,b\n").columns()).containsExactly("column_1 int64", "v text");
        assertThat(new Reading().csv("\"\",a,b\nx,1,2\n\"\",3,4\n\"\",a,b\n").rows())
                .containsExactly(List.of("x", "1", "2"), List.of("", "3", "4"));
    }

    @Test
    void rowsThatMayHaveBeenNullsAreToldOf() {
        assertThat(new Reading().csv("a,b\n1,2\n,\n").notes())
                .containsExactly("in: Rows with no values were left out.");
        assertThat(new Reading().csv("a\n1\n\n2\n").notes()).containsExactly("in: Rows with no values were left out.");
        assertThat(new Reading().csv("a,b\n1,2\n\n").notes()).isEmpty();
    }

    @Test
    void aRowWithNoFirstValueIsDataUnlessItIsTheSum() {
        assertThat(new Reading().csv("a,n,m\nx,1,1\ny,2,2\n,3,4\n").rows()).hasSize(3);
        assertThat(new Reading().csv("a,n\nx,1\ny,2\n,3\nz,4\n").rows()).hasSize(4);
        assertThat(new Reading().csv("a,n\nx,0\ny,0\n,0\n").rows()).hasSize(3);
    }

    @Test
    void aFooterThatIsLeftOutIsToldOf() {
        assertThat(new Reading()
                        .with(it -> it.rows = new ReadSettings.Rows(null, null, 1, List.of()))
                        .csv(CLEAN)
                        .notes())
                .containsExactly("in: What stands from line 3 on was left out, as --footer-rows says.");
    }

    @Test
    void aColumnThatAFileLacksIsToldOf() {
        Reading daily = new Reading();
        assertThat(daily.csv("id,cost\n1,5\n").notes()).isEmpty();
        assertThat(daily.csv("id,amount\n2,6\n").notes())
                .singleElement()
                .asString()
                .contains("It lacks cost,");
    }
}
