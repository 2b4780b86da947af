package dev.landfall.formats.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.formats.record.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelTest {

    @TempDir
    Path folder;

    private Reading modelled(String yaml) throws IOException {
        return new Reading().withModel(folder, yaml);
    }

    @Test
    void declaredTypesTakeTheUsualSpellingsAndRejectWhatWouldChange() throws IOException {
        Reading.Table table = modelled("""
                columns:
                  - {name: id, type: integer, from: Order No}
                  - {name: price, type: "numeric(5,2)"}
                  - {name: day, format: dd/MM/yy}
                  - {name: paid, type: boolean}
                  - {name: note, type: varchar(3), optional: true}
                """)
                .csv(
                        "Report\nPAID;order no;price;day;other\nyes;007;1,5;03/04/26;x\nN;12,0;2;04/04/26;x\n1;3;1,555;03/04/26;x\n1;x;1;03/04/26;x\n");

        assertThat(table.rows())
                .containsExactly(
                        Arrays.asList("7", "1.50", "2026-04-03", "true", null),
                        Arrays.asList("12", "2.00", "2026-04-04", "false", null));
        assertThat(table.rejects()).extracting(Reject::column).containsExactly("price", "id");
        assertThat(table.rejects().get(1).reason()).startsWith("in, line 6: ");
        assertThat(table.notes()).contains("The model leaves out: other.");
    }

    @Test
    void aDoubtfulValueAfterTheSampleIsRejectedRatherThanGuessed() throws IOException {
        Reading.Table table = modelled("columns: {n: numeric, d: date}")
                .csv("n;d\n" + "1;2026-01-01\n".repeat(10_000)
                        + "1,234;2026-01-01\n1.234;2026-01-01\n2;03/04/2026\n2,5;13/04/2026\n");

        assertThat(table.rejects()).extracting(Reject::column).containsExactly("n", "n", "d");
        assertThat(table.rows().get(10_000)).containsExactly("2.5", "2026-04-13");
    }

    @Test
    void aHeaderThatLacksAColumnIsRefused() {
        assertThatThrownBy(() -> modelled("columns: {id: int, cost: int}").csv("id,price\n1,2\n"))
                .hasMessageContainingAll("no column cost", "id, price");
    }

    @Test
    void jsonPathsPickNestedValues() throws IOException {
        Reading.Table table = modelled("""
                records: $.orders
                columns:
                  - {name: id, type: bigint}
                  - {name: city, path: $.to.city}
                  - {name: cost, type: numeric, path: "$.lines[?(@.sku == 'b')].cost"}
                  - {name: skus, path: "$.lines[*].sku"}
                  - {name: at, path: $.ts, format: epoch_millis}
                """)
                .read(
                        Format.JSON,
                        "{'orders':[{'id':1,'ts':1500,'to':{'city':'Oslo'},'lines':[{'sku':'a'},{'sku':'b','cost':0.10}]},{'id':2}]}"
                                .replace('\'', '"'));

        assertThat(table.rows().get(0))
                .containsExactly("1", "Oslo", "0.10", "[\"a\",\"b\"]", "1970-01-01 00:00:01.5+00");
        assertThat(table.rows().get(1).subList(0, 3)).containsExactly("2", null, null);
    }

    @Test
    void xpathsPickValuesAndABadRecordIsOneReject() throws IOException {
        Reading.Table table = modelled("""
                columns:
                  - {name: n, type: integer}
                  - {name: price, type: numeric, path: p}
                  - {name: unit, path: p/@unit}
                """)
                .read(Format.XML, "<r><i><n>1</n><p unit='kg'>2.5</p></i><i><n>x</n></i><i><n>3</n></i></r>");

        assertThat(table.rows()).containsExactly(List.of("1", "2.5", "kg"), Arrays.asList("3", null, null));
        assertThat(table.rejects()).extracting(Reject::position).containsExactly(2L);
    }

    @Test
    void groupsTakeLinesApart() throws IOException {
        String log = "10.0.0.1 [10/Oct/2000:13:55:36 -0700] 200\nnoise\n";
        String pattern = "^(?P<client_ip>[\\d.(]+) \\[(?<at>[^]]+)] (\\d+)";

        Reading.Table inferred = new Reading().with(it -> it.pattern = pattern).read(Format.LINES, log);
        assertThat(inferred.columns()).containsExactly("client_ip text", "at instant");
        assertThat(inferred.rejects())
                .singleElement()
                .extracting(Reject::row)
                .asString()
                .contains("noise");

        assertThat(modelled("pattern: '" + pattern
                                + "'\ncolumns:\n- {name: status, type: int, group: 3}\n- {name: ip, group: client_ip}")
                        .read(Format.LINES, log)
                        .rows())
                .containsExactly(List.of("200", "10.0.0.1"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "columns:\\n- name: a\\n  typ: int | line 3, is wrong: there is no key typ. Did you mean type?",
                "columns:\\n  a: number | line 2, is wrong: there is no type number",
                "key: b\\ncolumns: {a: int} | line 1, is wrong: the key names b",
                "columns: {a: int, A: int} | there is a column A already",
                "columns: [ | is not YAML"
            })
    void aMistakeInAModelIsNamedWithItsLine(String yaml, String message) {
        assertThatThrownBy(() -> modelled(yaml.replace("\\n", "\n")))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining(message);
    }
}
