package dev.landfall.formats.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TitlesAndFootersTest {
    private static final String TEXT = "name,city\nAnn,Rome\nBob,Oslo\n";
    private static final String NUMBERS = "who,kg\nAnn,3\nBob,4\n";
    private static final String BILL = """
            交易时间,类型,对方,商品,金额,单号,备注
            2026-01-15 10:00:00,消费,面馆,"面, 汤",¥6.00,42001\t,"/"
            2026-01-16 10:00:00,转账,朋友,/,¥9.00,42002\t,/
            """;

    static Stream<String[]> surroundings() {
        Stream<String[]> anyTable = Stream.of(TEXT, NUMBERS, BILL, TEXT.replace(',', ';'), NUMBERS.replace(',', '\t'))
                .flatMap(table -> Stream.of(
                        new String[] {"# exported by tool, version 2\n", table, ""},
                        new String[] {
                            "# a, b, c\n#from: 2026-01-01,to: 2026-01-31\n# one, two\n# three, four\n#\n", table, ""
                        },
                        new String[] {"// made by hand, with care\n\n", table, ""},
                        new String[] {"# a long comment, one of many\n".repeat(3000), table, ""},
                        new String[] {"Report\n=======\n", table, "-------\nExported on Monday\n"},
                        new String[] {"```csv\n", table, "```\n"},
                        new String[] {"", table, "# end of the export\n"}));
        return Stream.concat(
                anyTable,
                Stream.of(
                        new String[] {"Customer list, March 2026\nMade for Ann, by Finance\n", TEXT, ""},
                        new String[] {
                            "Orders, March\nAll shops, paid\nBy Ann, Finance\nFor Bob, Sales\n",
                            NUMBERS.replace(',', ';'),
                            ""
                        },
                        new String[] {"Orders, March\n", "who;kg\nAnn;3,5\nBob;4,5\n", ""},
                        new String[] {
                            "微信支付账单明细,,,,\n微信昵称：[甲],,,,\n,,,,\n" + "收入：1笔 9.00元,,,,\n".repeat(12)
                                    + "------列表------,,,,\n",
                            BILL,
                            ""
                        },
                        new String[] {
                            "------\n导出信息：\n" + "收入：1笔,9.00元\n".repeat(9) + "1.本回单内容,仅供参考,不作凭证\n".repeat(9)
                                    + "\n------回单------\n",
                            BILL,
                            ""
                        },
                        new String[] {
                            "支付宝交易记录明细查询\n账号:[a]\n------列表------\n",
                            BILL,
                            "--------\n共2笔记录\n已收入:1笔,9.00元\n待收入:0笔,0.00元\n已支出:1笔,6.00元\n待支出:0笔,0.00元\n导出时间:[2026-01-17]\n"
                        },
                        new String[] {
                            "#账单\n#账号：[a]\n",
                            BILL.lines().findFirst().orElseThrow() + "\n",
                            "#----结束----\n#合计：0笔,0.00元\n"
                        }));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("surroundings")
    void whatStandsAroundATableIsLeftOut(String above, String table, String below) {
        Reading.Table read = new Reading().csv(above + table + below);
        Reading.Table clean = new Reading().csv(table);

        assertThat(read.rejects()).isEmpty();
        assertThat(read.columns()).hasSizeGreaterThan(1).isEqualTo(clean.columns());
        assertThat(read.rows()).hasSize((int) table.lines().count() - 1).isEqualTo(clean.rows());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            quoteCharacter = '`',
            value = {
                "`#id,who / 1,Ann / 2,Bob` ! 2",
                "`# x, y / 1,2 / 3,4` ! 2",
                "`# a tool wrote this / #id;who / 1;Ann / 2;Bob` ! 2",
                "`#,who,kg / 1,Ann,3 / 2,Bob,4` ! 3",
                "`#code,who / a,Ann / b,Bob` ! 2",
                "`#order,who / #1001,Ann / #1002,Bob` ! 2",
                "`colour,who / #fff,Ann / #000,Bob` ! 2",
                "`colour / red / #fff` ! 1",
                "`card,kg / ****1234,3 / ****5678,4` ! 2",
                "`order,who / # 1,Ann / # 2,Bob` ! 2",
                "`shop,kg / Ann,3 / #1 Tools,4` ! 2",
                "`,who,kg / x,Ann,n/a / y,Bob,4` ! 3",
                "`Product name,size / a,XL / b,42` ! 2",
                "`field,type / id,date / name,text` ! 2",
                "`who,city / Ann,Rome / Bob Lee,` ! 2",
                "`a^b / 1^2 / 3^4` ! 2"
            })
    void aHeaderOrARowThatResemblesARemarkIsKept(String file, int columns) {
        Reading.Table table = new Reading().csv(file.replace(" / ", "\n"));

        assertThat(table.columns()).hasSize(columns);
        assertThat(table.rows()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            quoteCharacter = '`',
            value = {
                "`# who,town / a,b / Ann,Rome` ! --header-row",
                "`# exported by tool, version 2 / 1,Ann / 2,Bob` ! --header-row",
                "`Exported by,Finance / who,kg / Ann,3 / Bob,4` ! --header-row",
                "`Report,March / name,city / Ann,Rome` ! --header-row",
                "`Customer list, March 2026 / who,town / Ann,Rome` ! --header-row",
                "`Report, March / Made by Ann, Finance / who,kg / Ann,3 / Bob,4` ! --header-row",
                "`name / Ann / Bob / Lee, Jr / Kim, Sr` ! --header-row",
                "`e mail,, / a@x,, / b@x,old,gone / c@x,new,here / d@x,, / e@x,,` ! --header-row",
                "`\"Orders\" of March / who,kg / Ann,3` ! --header-row",
                "`id,who,kg / 1,Ann,3 / Printed on Monday,, / By Finance,,` ! --footer-rows 2",
                "`report,v2 / who,kg / a,1 / b,5 / c,2 / d,9 / e,4` ! --header-row",
                "`id,who,kg / 1,Ann,3 / 2,Bob,4 / 共2笔,计7元,` ! --footer-rows 1",
                "`id,who,kg / 1,Ann,5 / 2,Bob,6 /  / count,least,most / 2,5,6` ! --footer-rows 2",
                "`day;text;eur / 13.01.2026;a;-5,00 / 14.01.2026;b;9,00 /  / Old balance;1,00 EUR;` ! --footer-rows 1",
                "`who,town / Ann,Rome / # end of the export, 1 row` ! --footer-rows 1"
            })
    void aDoubtfulLineStopsTheFile(String file, String option) {
        assertThatThrownBy(() -> new Reading().csv(file.replace(" / ", "\n"))).hasMessageContaining(option);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            value = {
                "id,who,kg ! 1,Ann,3 ! / nr,why,eur ! 7,late,4",
                "id,who,kg ! 1,Ann,3 ! / Refunds,, / nr,why,eur ! 7,late,4",
                "id,who,kg ! 1,Ann,3 ! nr,why,eur ! 7,late,4",
                "id,who,kg ! 1,Ann,3 ! kg,id,who ! 4,7,Bob",
                "who,town ! Ann,Rome ! town,who ! Oslo,Bob",
                "who,town ! Ann,Rome ! / product,category ! Hat,Clothes"
            })
    void aSecondTableOfAnyLengthStopsTheFile(String header, String row, String between, String secondRow) {
        String first = header + "\n" + (row + "\n").repeat(60);
        String above = first + between.replaceAll(" ?/ ", "\n") + "\n";
        String text = above + (secondRow + "\n").repeat(200);
        int line = (int) above.lines().count();
        int footer = (int) text.lines().skip(61).filter(any -> !any.isEmpty()).count();

        assertThatThrownBy(() -> new Reading().csv(text))
                .hasMessageContaining("second table")
                .hasMessageContaining("--footer-rows %s, the second with --header-row %s,", footer, line);
        assertThat(read(text, null, footer).rows())
                .isEqualTo(new Reading().csv(first).rows());
        assertThat(read(text, line, null).rows()).hasSize(200);
        assertThat(read(text, null, 0).rows()).hasSize(60 + footer);
    }

    @Test
    void theSameHeaderBelowAnotherTitleStartsASecondTable() {
        String text = "Sales,,\nid,who,kg\n1,Ann,3\n2,Bob,4\n\nRefunds,,\nid,who,kg\n1,Ann,3\n";

        assertThatThrownBy(() -> new Reading().csv(text))
                .hasMessageContaining("--footer-rows 3, the second with --header-row 7");
        assertThat(read(text, null, 3).column(1)).containsExactly("Ann", "Bob");
    }

    private static Reading.Table read(String text, Integer header, Integer footer) {
        return new Reading()
                .with(it -> it.rows = new ReadSettings.Rows(header, null, footer, List.of()))
                .csv(text);
    }

    @Test
    void wordsAmongNumbersAndValuesThatAreNamesAreData() {
        String changes = "field,old,new\n" + "age,1,2\n".repeat(60) + "town,Rome,Oslo\nage,2,3\n".repeat(20);
        String contacts = "who,email,prefers\n" + "Bob,,\nAnn,a@x,email\n".repeat(50);

        assertThat(new Reading().csv(changes).rows()).hasSize(100);
        assertThat(new Reading().csv(contacts).rows()).hasSize(100);
    }

    @Test
    void aTitleOnEachPageAndALineUnderTheHeaderAreLeftOut() {
        String page = "Sales report,Page %s,\nid,who,kg\n1,Ann,3\n2,Bob,4\n";

        assertThat(new Reading().csv(page.formatted(1) + page.formatted(2)).column(0))
                .containsExactly("1", "2", "1", "2");
        assertThat(new Reading().csv("name,id\n----,--\nAnn,1\nBob,2\n").columns())
                .containsExactly("name text", "id int64");
    }

    @Test
    void decimalCommasBelowABanksTitlesAreNoSeparator() {
        String titles = "IBAN;DE12\nKonto;Giro\nBank;Nord\nKunde;Ann\n\n";

        assertThat(new Reading()
                        .csv(titles + "Tag;Text;Saldo;Betrag\n15.01.2026;a;9,50;-1,00\n14.01.2026;b;10,50;2,00\n")
                        .column(3))
                .containsExactly("-1.00", "2.00");
    }

    @Test
    void theLinesAboveANamedHeaderNeedNotBeCsv() {
        Reading.Table table = new Reading()
                .with(it -> it.rows = new ReadSettings.Rows(4, null, null, List.of()))
                .csv("\"Orders\" of March\na,b\nc,d\nwho;kg\nAnn;3\nBob\n");

        assertThat(table.rows()).containsExactly(List.of("Ann", "3"));
        assertThat(table.rejects().get(0).reason()).contains("line 6", "--footer-rows 1");
    }

    @Test
    void aTsvFileThatHasOnlyCommasIsSplitAtThem() {
        assertThat(new Reading().read(Format.TSV, NUMBERS).columns()).containsExactly("who text", "kg int64");
    }

    @Test
    void anUnnamedLastColumnIsToldFromAStraySeparator() {
        assertThat(new Reading().csv("a,b\n1,x,\n2,y,CR\n").column(2)).containsExactly(null, "CR");
        assertThat(new Reading()
                        .csv("a,b,,\n" + "1,x,,\n".repeat(99) + "2,y,,CR\n")
                        .columns())
                .endsWith("column_4 text");
        assertThat(new Reading().csv("a,b,\n1,x,\n2,y,\n3,Lee, Jr,\n").rejects())
                .hasSize(1);
        assertThat(new Reading().csv("a,b,\n1,x\n2,y\n3,Lee, Jr\n").rejects()).hasSize(1);
        assertThat(new Reading().csv("a,b,c\n1,x,\n2,y,z\n3,Lee, Jr,\n").rejects())
                .hasSize(1);
    }
}
