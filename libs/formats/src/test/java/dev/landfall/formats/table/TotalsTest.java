package dev.landfall.formats.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.landfall.formats.record.ReadSettings;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In these files a slash stands for a line break, and a row that is no data starts with an exclamation mark. */
class TotalsTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "item,n / a,10 / b,12 / !Subtotal,22 / c,20 / !Subtotal,20 / d,1",
                "item,n / a,10 / b,12 / !Total,22 / c,20 / !Total,20 / !Grand Total,42",
                "item,n / a,10 / !North Total,10 / b,5 / c,7 / !South Total,12 / !Total,22",
                "item,n / a,10 / b,12 / !,22 / c,20 / !,20 / d,1",
                "item,n / a,10 / !,10 / b,5 / c,7 / !,12 / !,22",
                "item,n / a,10 / b,12 / c,4 / !,26 / d,1",
                "item,n / !Total,43 / a,10 / b,12 / c,21",
                "item,n / !,43 / a,10 / b,12 / c,21",
                "zone,item,n / !Total North,,22 / N,a,10 / N,b,12 / !Total South,,21 / S,a,20 / S,b,1",
                "zone,item,n / N,a,10 / N,b,12 / !N,,22 / S,a,20 / S,b,1 / !S,,21 / !,,43",
                "zone,item,n / N,a,10 / ,b,12 / !,,22 / S,a,20 / ,b,1 / !,,21",
                "zone,item,n / N,a,10 / N,b,12 / !N,Summe,22 / S,a,0 / !S,Summe,0 / W,a,1 / !W,Summe,1 / !Gesamt,,23",
                "year,item,n / 2025,a,10 / 2025,b,12 / !2025,,22 / 2026,a,20 / 2026,b,1 / !2026,,21",
                "a,b,c,n / x,p,i,1 / x,p,j,2 / !x,p,,3 / x,q,i,4 / !x,q,,4 / !x,,,7 / y,p,i,5 / y,p,j,6 / !y,p,,11 / !y,,,11 / !,,,18",
                "地区,金额 / 甲,10 / 乙,12 / !华东小计,22 / 丙,20 / !小 计,20 / !合计：,42",
                "地区,金额 / 甲,10 / 乙,12 / !甲 汇总,22 / 丙,20 / 丁,1 / !丙 汇总,21",
                "nom;n / a;1.000,50 / b;2,25 / !Sous-total;1.002,75 / c;1,00",
                "имя,n / a,10 / b,12 / !ИТОГО по складу,22 / c,1",
                "이름,n / a,10 / b,12 / !소계,22 / c,1",
                "id,item,n / 1,a,10 / 2,b,12 / !Kopā,,22",
                "n,item / 10,a / 12,b / !22,Total",
                "item,n,price / a,1,2.50 / b,2,3.50 / c,4,6.00 / !Total,7,4.00",
                "item,n / a,$1.10 / b,($0.10) / c,$3.00 / !** TOTAL **,$4.00",
                "item,n / a,333 / b,333 / c,333 / !Total,1000",
                "item,n / a,10 / b,12 / !Total,22 / !Average,11",
                "id,item,n / 1,a,10 / 2,b,12 / !Total,,99 / !Printed on Monday,,",
                "id,item,n / 1,a,10 / 2,b,12 / !Total: 2 rows",
                "item,n / a,10 / b,12 / !,22 / c,20 / d,1",
                "Row Labels,n / !North,22 / Ann,10 / Bob,12 / !South,21 / Cy,20 / Dee,1 / !Grand Total,43",
                "who,n / !EU,43 / !North,22 / Ann,10 / Bob,12 / !South,21 / Cy,20 / Dee,1 / !US,7 / !West,7 / Ed,7",
                "zone,who,n / !North,,122.50 / ,Ann,110.25 / ,Bob,12.25 / !South,,421.10 / ,Cy,320.00 / ,Dee,101.10",
                "zone,item,n / N,a,10 / N,b,12 / !N,NULL,22 / S,a,20 / S,b,1 / !S,NULL,21 / !NULL,NULL,43",
                "zone,item,n / !,,43.85 / N,a,10.25 / S,b,1.10 / S,a,20.00 / N,b,12.50 / !N,,22.75 / !S,,21.10",
                "mark,account,n,unit / ,40,10.50,EUR / ,40,12.00,EUR / !Total,,22.50,EUR / ,50,7.00,EUR / ,50,8.00,EUR / !Total,,15.00,EUR / !**,,37.50,EUR",
                "video,title,views / !Total,,1500 / a,One,700 / b,Two,500 / c,Three,100",
                "ad,reach,spent,since / !,1400,100.75,2026-01-01 / a,700,50.25,2026-01-01 / b,600,20.50,2026-01-01 / c,300,30.00,2026-01-01",
                "who,orders,n / Ann,1,10.25 / Bob,2,12.50 / Cy,4,7.00 / !Total,120,9999.00",
                "ref,who,n / a,Ann,110.25 / b,Bob,3.00 / c,Cy,4.10 / !TRAILER,3,117.35",
                "who,task,hours / Ann,a,1:30 / Bob,b,2:15 / !Total,,3:45",
                "who;item;n / Ana;a;R$ 10,25 / Bia;b;R$ 12,50 / !;;R$ 22,75",
                "who,item,n / Ann,a,10.25 Dr / Bob,b,12.50 Dr / Cy,c,2.50 Cr / !,,20.25 Dr",
                "item,n / a,1.5E+03 / b,2.5E+03 / c,1E+03 / !,5E+03",
                "day,text,n / 2026-01-13,a,10 / 2026-01-14,b,12 / !,Carried forward,22 / !,Brought forward,22 / 2026-01-15,c,20",
                "q1,q2 / 1,2 / 3,5 / 5,6 / !9,13",
                "时间,单号,金额,备注 / `2026-01-15,`a,`1.00,`x / `2026-01-16,`b,`2.00,`y / !总交易单数,总金额 / !`2,`3.00"
            })
    void totalsStopAFileAndTheOptionThatIsNamedLeavesThemOut(String file) {
        assertRemedyWorks(file.replace(" / ", "\n"));
    }

    private static void assertRemedyWorks(String marked) {
        String text = marked.replace("\n!", "\n");
        Reading.Table clean = new Reading()
                .with(it -> it.totals = ReadSettings.TotalRows.KEEP)
                .csv(marked.replaceAll("\n!.*", ""));
        long line = marked.substring(0, marked.indexOf("\n!")).lines().count() + 1;

        assertThatThrownBy(() -> new Reading().csv(text))
                .as(marked)
                .hasMessageContaining("line " + line + ": it looks like a total");
        assertThat(new Reading()
                        .with(it -> it.totals = ReadSettings.TotalRows.SKIP)
                        .csv(text)
                        .rows())
                .as(marked)
                .isEqualTo(clean.rows());
        Matcher footer = Pattern.compile("--footer-rows (\\d+)")
                .matcher(catchThrowable(() -> new Reading().csv(text)).getMessage());
        if (footer.find()) {
            ReadSettings.Rows rows = new ReadSettings.Rows(null, null, Integer.valueOf(footer.group(1)), List.of());
            assertThat(new Reading().with(it -> it.rows = rows).csv(text).rows())
                    .isEqualTo(clean.rows());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,n / Ann,10 / Bo,20 / Cy,30 / Dee,60",
                "name,n / Ann,10 / Bo,20 / Total,7",
                "name,n / Total,7 / Ann,10 / Bo,20",
                "name,n / Ann,10 / Total,10 / Bo,3",
                "name,n / Total,1 / Total,1 / Total,2 / Zoe,3",
                "name,n / Ann,10 / Bo,20 / Total Energies,30 / Sum Ting,4",
                "id,name,n / 1,Ann,10 / 2,Bo,20 / 3,Total,50",
                "id,name,n / 1,Ann,10 / 2,Bo,20 / 3,Total,30",
                "id,name,city,n / 1,Ann,Rome,10 / 2,Bo,Oslo,20 / 3,Total,,5",
                "name,city,n / Ann,Rome,10 / Total,,5 / Bo,Oslo,20",
                "name,city,n / Ann,Rome,10 / Bo,Oslo,20 / Cy,,30",
                "name,city / Ann,Rome / Total,Paris",
                "id,note / 1,a / 2,b / 3,",
                "id,name,n / 1,Ann,10 / 2,Bo,20 / 3,,30",
                "id,name,n,note / 1,Ann,10,x / 2,Bo,20,y / 3,Cy,30,",
                "day,debit,credit / 2026-01-01,10, / 2026-01-02,20, / 2026-01-03,30, / 2026-01-04,,60",
                "name,n / Ann,1000 / Bo,2000 / Cy,3000 / Dee,6000",
                "metric,n / count,10 / mean,2.5 / max,4 / sum,25",
                "type,n / invoice,10.25 / payment,10.25 / invoice,71.50 / payment,71.50",
                "key,text / a,Cart / b,Subtotal / c,Pay",
                "zone,item,n / N,a,1 / ,b,1 / ,c,2 / ,d,4 / S,a,8"
            })
    void rowsThatOnlyResembleTotalsAreData(String file) {
        assertThat(new Reading().csv(file.replace(" / ", "\n")).rows()).hasSize(file.split(" / ").length - 1);
    }

    @Test
    void manyOrdersOfACustomerCalledTotalAreData() {
        Random random = new Random(2);
        List<String> names = List.of("Ann", "Bo", "Cy", "Total", "Total Energies", "All Saints");
        for (int round = 0; round < 20; round++) {
            boolean numbered = round % 2 == 0;
            StringBuilder orders = new StringBuilder(numbered ? "id,name,qty" : "name,qty");
            for (int id = 1; id <= 1000; id++) {
                orders.append("\n%s%s,%s"
                        .formatted(numbered ? id + "," : "", names.get(random.nextInt(6)), 1 + random.nextInt(9)));
            }

            assertThat(new Reading().csv(orders.toString()).rows()).hasSize(1000);
        }
    }

    @Test
    void sumsThatComeByChanceAmongManyRowsWithAnEmptyCellAreData() {
        Random random = new Random(3);
        for (int round = 0; round < 20; round++) {
            int oneIn = round % 2 == 0 ? 30 : 2;
            StringBuilder moves = new StringBuilder("name,change");
            for (int id = 0; id < 2000; id++) {
                moves.append("\n%s,%s".formatted(random.nextInt(oneIn) == 0 ? "" : "n" + id, random.nextInt(21) - 10));
            }

            assertThat(new Reading().csv(moves.toString()).rows()).hasSize(2000);
        }
    }

    @Test
    void anyReportWithSubtotalsGivesItsRowsAndAnySparseTableLoads() {
        Random random = new Random(4);
        for (int round = 0; round < 200; round++) {
            String label = List.of("Subtotal,", "Total,", ",", "%s Total,", "%s,", "%s,Razem")
                    .get(round % 6);
            StringBuilder report = new StringBuilder("zone,item,qty,amount");
            StringBuilder sparse = new StringBuilder("name,item,qty");
            int[] all = new int[2];
            for (int group = 0, groups = 2 + random.nextInt(30); group < groups; group++) {
                int[] sum = new int[2];
                for (int row = 0, rows = (group == 1 ? 2 : 1) + random.nextInt(5); row < rows; row++) {
                    int qty = 1 + random.nextInt(3);
                    int cents = random.nextInt(100_000) - 10_000;
                    report.append("\nz%s,i%s,%s,%s".formatted(group, row, qty, cents / 100.0));
                    sparse.append(
                            "\n%s,i%s,%s".formatted(random.nextInt(4) == 0 ? "" : "n" + cents, random.nextInt(9), qty));
                    sum[0] += qty;
                    sum[1] += cents;
                }
                report.append("\n!%s,%s,%s".formatted(label.formatted("z" + group), sum[0], sum[1] / 100.0));
                all[0] += sum[0];
                all[1] += sum[1];
            }
            assertRemedyWorks(report + (random.nextBoolean() ? "" : "\n!,,%s,%s".formatted(all[0], all[1] / 100.0)));
            assertThat(new Reading().csv(sparse.toString()).rows())
                    .hasSize((int) sparse.toString().lines().count() - 1);
        }
    }
}
