package dev.landfall.cli.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file gives the right table, or stops and names an option that does. */
class MisreadFilesTest {
    private Drop drop;

    @BeforeEach
    void open(@TempDir Path folder) {
        drop = Drop.into(folder);
    }

    private void assertStops(String file, String[] options, String... message) {
        assertThat(drop.sync(file, options).exits(1).err()).contains(message);
        assertThat(
                        drop.rows(
                                "select table_name from information_schema.tables where table_schema = 'ods' and table_name = 't'"))
                .isEmpty();
    }

    private void assertStops(String file, String... message) {
        assertStops(file, new String[0], message);
    }

    private String[] typedModel() throws IOException {
        return new String[] {
            "--model",
            drop.write(".model.yaml", "columns: {id: text, amount: bigint}").toString()
        };
    }

    @Test
    void aSecondKindOfXmlRecordIsFoundHoweverLateItComes() throws IOException {
        drop.write(
                "t.xml",
                "<r>" + "<invoice id='1' amount='10'/>".repeat(6000) + "<creditnote id='2' amount='-1'/>".repeat(6000)
                        + "</r>");

        assertStops("t.xml", "/r/invoice, /r/creditnote", "--records");
        assertStops("t.xml", typedModel(), "/r/invoice, /r/creditnote", "--records");
        drop.sync("t.xml", "--records", "/r/*").exits(0);
        assertThat(drop.rows("select count(*), sum(amount) from ods.t")).containsExactly("12000,54000");
    }

    @Test
    void aSecondJsonListIsNotDropped() throws IOException {
        drop.write("t.json", "{\"data\":[{\"id\":1,\"amount\":5}],\"refunds\":[null,{\"id\":2,\"amount\":-5}]}");

        assertStops("t.json", "$.data, $.refunds", "--records");
        assertStops("t.json", typedModel(), "$.data, $.refunds", "--records");
    }

    @Test
    void aSheetWhoseTableStartsLateIsNotDropped() throws IOException {
        drop.write(
                "t.xlsx", Workbooks.of("id,amount\n1,5", "A line of the notes.\n".repeat(60) + "id,amount\n2,6\n3,7"));

        assertStops("t.xlsx", "S1, S2", "--sheet");
        assertStops("t.xlsx", new String[] {"--sheet", "S2"}, "line 61", "--header-row");
        drop.sync("t.xlsx", "--sheet", "S2", "--header-row", "61").exits(0);
        assertThat(drop.rows("select sum(amount) from ods.t")).containsExactly("13");
    }

    @Test
    void strayQuotesMergeNoRows() throws IOException {
        drop.write("t.tsv", "id\titem\tqty\n1\t\"Spare kit\t2\n2\tbolt\t3\n3\tpipe 5\"\t4\n4\tpin\t5\n");

        assertStops("t.tsv", "line 2", "--quote none");
        drop.sync("t.tsv", "--quote", "none").exits(0);
        assertThat(drop.rows("select id, item, qty from ods.t order by id"))
                .containsExactly("1,\"Spare kit,2", "2,bolt,3", "3,pipe 5\",4", "4,pin,5");
    }

    @Test
    void linesThatLookLikeRowsAreOneValueOnceTheQuoteIsNamed() throws IOException {
        drop.write("t.csv", "id,csv\n1,\"a\n2,b\"\n");

        assertStops("t.csv", "--quote '\"'");
        drop.sync("t.csv", "--quote", "\"").exits(0);
        assertThat(drop.rows("select csv from ods.t")).containsExactly("a\n2,b");
    }

    @Test
    void aTabAfterAQuotedValueIsNoSeparator() throws IOException {
        drop.write("t.csv", "at,shop,ref,note\n" + "2026-01-15 10:00:00,\"Noodles\",\"700101\"\t,\"a\"\n".repeat(3));

        drop.sync("t.csv").exits(0);
        assertThat(drop.rows("select shop, ref, note from ods.t")).hasSize(3).containsOnly("Noodles,700101,a");
    }

    @Test
    void aCommentIsNoHeader() throws IOException {
        drop.write("t.csv", "# exported by tool, version 2\nname,city\nAnn,Rome\nBob,Oslo\n");

        drop.sync("t.csv").exits(0);
        assertThat(drop.rows("select name, city from ods.t order by 1")).containsExactly("Ann,Rome", "Bob,Oslo");
    }

    @Test
    void aPaymentProvidersBillLoadsWithoutItsTitleAndFooter() throws IOException {
        String bill = """
                #支付宝业务明细查询
                #账号：[20880000000000000156]
                #起始日期：[2026年01月15日 00:00:00],终止日期：[2026年01月16日 00:00:00]
                #------------业务明细列表------------
                交易号,业务类型,商品名称,创建时间,amount,备注
                2026011522001\t,交易\t,面条,2026-01-15 10:00:00,6.00,
                2026011522002\t,退款\t,面条,2026-01-15 11:00:00,-2.50,
                #------------业务明细列表结束------------
                #交易合计：1笔,商家实收共6.00元
                #退款合计：1笔,商家实收退款共-2.50元
                #导出时间：[2026年01月16日 09:00:00]
                """;
        drop.write("t.csv", bill.getBytes(Charset.forName("GBK")));

        drop.sync("t.csv", "--encoding", "GBK").exits(0);
        assertThat(drop.rows("select count(*), sum(amount) from ods.t")).containsExactly("2,3.50");
    }

    @Test
    void subtotalsStopACsvFileAndAWorkbookUntilTheyAreSkippedOrKept() throws IOException {
        String report =
                "region,item,amount\nNorth,a,10\nNorth,b,12\nSubtotal,,22\nSouth,a,20\nSubtotal,,20\nWest,c,1\n";
        drop.write("t.csv", report);
        drop.write("t.xlsx", Workbooks.of(report));

        assertStops("t.csv", "line 4", "--totals skip");
        assertStops("t.xlsx", "line 4", "--totals skip");
        assertStops("t.csv", new String[] {"--footer-rows", "1"}, "line 4", "--totals skip");
        drop.sync("t.*", "--totals", "skip").exits(0);
        drop.sync("t.csv", "--totals", "keep", "--target-table", "ods.kept").exits(0);
        assertThat(drop.rows("select sum(amount) from ods.t group by _source_file"))
                .containsExactly("43", "43");
        assertThat(drop.rows("select sum(amount) from ods.kept")).containsExactly("85");
    }

    @Test
    void aTotalWithNoLabelIsFoundAtAnySize() throws IOException {
        drop.write(
                "t.csv",
                "id,amount\n"
                        + IntStream.range(0, 12_000)
                                .mapToObj(i -> "a" + i + ",2\n")
                                .collect(joining()) + ",24000\n");

        assertStops("t.csv", "line 12002", "--footer-rows 1");
        assertStops("t.csv", typedModel(), "line 12002", "--footer-rows 1");
        drop.sync("t.csv", "--footer-rows", "1").exits(0);
        assertThat(drop.rows("select sum(amount) from ods.t")).containsExactly("24000");
    }

    @Test
    void aLongSecondTableStopsACsvFileAndAWorkbook() throws IOException {
        String first = "id,amount\n" + "1,2\n".repeat(12_000);
        String report = first + "amount,id\n" + "5,7\n".repeat(300);
        drop.write("t.csv", report);
        drop.write("t.xlsx", Workbooks.of(report));

        assertStops("t.csv", "line 12002", "second table", "--footer-rows 301");
        assertStops("t.xlsx", "line 12002", "second table", "--footer-rows 301");
        assertStops("t.csv", typedModel(), "line 12002", "second table");
        drop.sync("t.csv", "--footer-rows", "301").exits(0);
        assertThat(drop.rows("select sum(amount) from ods.t")).containsExactly("24000");
    }

    @Test
    void aCustomerCalledTotalIsData() throws IOException {
        drop.write("t.csv", "customer,city,amount\nAnn,Rome,10\nBob,Oslo,20\nCy,Bern,30\nTotal,Paris,7\n");

        assertThat(drop.sync("t.csv").exits(0).counts()).containsExactly(4L, 4L, 0L);
    }

    @Test
    void aLastColumnWithNoNameLands() throws IOException {
        drop.write("t.csv", "day,text,amount,\n2026-01-15,coffee,3.50,\n2026-01-16,refund,9.00,CR\n");

        drop.sync("t.csv").exits(0);
        assertThat(drop.rows("select amount, column_4 from ods.t order by day"))
                .containsExactly("3.50,null", "9.00,CR");
    }

    @Test
    void quotesMayBeEscapedByABackslash() throws IOException {
        drop.write("t.csv", "id|note\n1|\"a \\\"big\\\" box\"\n");

        assertStops("t.csv", "--escape '\\'");
        drop.sync("t.csv", "--escape", "\\").exits(0);
        assertThat(drop.rows("select note from ods.t")).containsExactly("a \"big\" box");
    }

    @Test
    void aWorkbookNeedsNoStyles() throws IOException {
        drop.write("t.xlsx", Workbooks.of("id,name\n1,Ann"));

        drop.sync("t.xlsx").exits(0);
        assertThat(drop.rows("select id, name from ods.t")).containsExactly("1,Ann");
    }
}
