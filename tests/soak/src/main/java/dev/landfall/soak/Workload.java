package dev.landfall.soak;

import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** What a scenario lands, and the truth to compare the target with. */
sealed interface Workload permits TableWorkload, FileWorkload {
    List<Table> tables();

    /** Makes the next write, which touches every table. */
    void write(long seq) throws IOException, SQLException;

    /** The select list under which a server prints a row as {@link #truth} has it. */
    String columns(DatabaseProduct brand);

    List<String> truth(Table table);

    default List<String> differences(DatabaseProduct brand, TestDatabase target) {
        return tables().stream()
                .flatMap(table -> Difference.between(
                                truth(table),
                                brand.print(target, "select " + columns(brand) + " from " + brand.landed(table.name())))
                        .phrases()
                        .stream()
                        .map(phrase -> table.name() + ": " + phrase))
                .toList();
    }
}
